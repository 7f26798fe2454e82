package dev.brood.cli.filter;

import static dev.brood.friend.CoreAccess.CORE;

import dev.brood.KeyHasher;
import dev.brood.KeyKind;
import dev.brood.ReadableFilter;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import java.util.UUID;

/** Hashes each key as the kind that a filter was made for, which its text must spell. */
record KeyConversion(KeyHasher hasher, KeyKind kind) implements BatchStep {
  KeyConversion(ReadableFilter filter) {
    this(filter.hasher(), filter.keyKind());
  }

  /** For {@code --key-kind}. */
  enum KindOption {
    TEXT,
    NUMBER,
    UUID;

    KeyKind of(int parts) {
      if (this != TEXT && parts > 1) {
        throw new IllegalArgumentException("a key of several parts needs --key-kind text");
      }
      return this == NUMBER ? KeyKind.NUMBER : this == UUID ? KeyKind.UUID : KeyKind.fields(parts);
    }
  }

  @Override
  public void accept(Batch batch) {
    if (!kind.equals(KeyKind.NUMBER) && !kind.equals(KeyKind.UUID)) {
      batch.hashKeys(hasher);
      return;
    }
    for (int i = 0; i < batch.size(); i++) {
      try {
        batch.hashes()[i] =
            CORE.hashText(kind, hasher, batch.keyBytes(), batch.keyStart(i), batch.keyLength(i));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("'" + batch.keyText(i) + "': " + e.getMessage(), e);
      }
    }
  }
}
