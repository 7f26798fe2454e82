package dev.brood.flink;

import java.util.Arrays;

/**
 * A sorted set of bucket numbers, two bytes each. Exact mode consults one for every event, and a
 * {@code TreeSet} would take a tenth of the operator's time.
 */
final class BucketSet {
  private char[] sorted = new char[4];
  private int size;

  int size() {
    return size;
  }

  int get(int index) {
    return sorted[index];
  }

  boolean contains(int bucket) {
    return Arrays.binarySearch(sorted, 0, size, (char) bucket) >= 0;
  }

  void add(int bucket) {
    int place = ~Arrays.binarySearch(sorted, 0, size, (char) bucket);
    if (place >= 0) {
      sorted = size < sorted.length ? sorted : Arrays.copyOf(sorted, 2 * size);
      System.arraycopy(sorted, place, sorted, place + 1, size++ - place);
      sorted[place] = (char) bucket;
    }
  }

  int removeFirst() {
    int first = sorted[0];
    System.arraycopy(sorted, 1, sorted, 0, --size);
    return first;
  }
}
