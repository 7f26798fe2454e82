package dev.brood.examples;

import dev.brood.CuckooFilter;

/** The first example of the README. */
public final class Readme {
  private Readme() {}

  public static void main(String[] arguments) {
    // snippet-start: readme
    CuckooFilter seen = CuckooFilter.create(1_000_000, 0.001); // grows if more keys come
    seen.add("alice");
    System.out.println(seen.mightContain("alice")); // true, always
    System.out.println(seen.mightContain("bob")); // false, at least 999 times in 1,000
    seen.remove("alice");
    // snippet-end: readme
  }
}
