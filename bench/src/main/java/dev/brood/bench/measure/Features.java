package dev.brood.bench.measure;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Every {@link Feature}. */
public final class Features {
  private Features() {}

  /** The features at one size. Those that need a file use the one given. */
  public static List<Feature> of(int keys, Path file) {
    return Stream.of(
            new FilterFeatures(keys, file).all(),
            new ExactSetFeatures(keys).all(),
            new GuardFeatures(keys).all())
        .flatMap(List::stream)
        .toList();
  }
}
