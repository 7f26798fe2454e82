package dev.brood.bench.measure;

import dev.brood.bench.contender.Entrant;

/** One benchmark: an operation on a filter of so many keys. */
public record Case(Entrant entrant, int keys, Operation operation, int threads) {
  /** A benchmark on one thread. */
  public Case(Entrant entrant, int keys, Operation operation) {
    this(entrant, keys, operation, 1);
  }

  /** The name that a pattern on the command line sees, such as {@code brood/50M/add/1t}. */
  public String name() {
    return entrant.id() + "/" + Keys.count(keys) + "/" + operation.id() + "/" + threads + "t";
  }

  /** The same work, done by another. */
  public Case by(Entrant other) {
    return new Case(other, keys, operation, threads);
  }
}
