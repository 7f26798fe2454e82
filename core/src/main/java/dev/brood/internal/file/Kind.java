package dev.brood.internal.file;

/** What a container holds. The ids are part of the format. */
public enum Kind {
  CUCKOO(1, "a cuckoo filter"),
  BUCKET(2, "a bucket cuckoo filter"),
  SLIDING_WINDOW(3, "a sliding-window filter"),
  EXACT_SET(4, "an exact set"),
  CHECKPOINT(5, "the checkpoint of a guard");

  final int id;
  private final String description;

  Kind(int id, String description) {
    this.id = id;
    this.description = description;
  }

  @Override
  public String toString() {
    return description;
  }
}
