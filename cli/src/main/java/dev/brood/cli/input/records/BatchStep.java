package dev.brood.cli.input.records;

import java.io.IOException;

/** Something that a command does with each batch. */
@FunctionalInterface
public interface BatchStep {
  void accept(Batch batch) throws IOException;
}
