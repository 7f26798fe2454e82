package dev.brood.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A small log-structured store of one-line values. A filter for each sorted file spares the reads
 * of files that lack a key, and compaction edits the surviving file's filter instead of rebuilding
 * it.
 */
public final class LogStructuredStore {
  /** The value that marks a key as deleted. */
  static final String DELETED = "";

  private static final int FILE_ENTRIES = 200;

  private final Path folder;
  private final SortedMap<Long, String> memory = new TreeMap<>();
  private final Deque<SortedFile> newestFirst = new ArrayDeque<>();
  private long filesConsidered;
  private long filesSkipped;

  LogStructuredStore(Path folder) {
    this.folder = folder;
  }

  /** Takes the folder to keep the files in. */
  public static void main(String[] arguments) throws IOException {
    LogStructuredStore store = new LogStructuredStore(Path.of(arguments[0]));
    for (long key = 0; key < 2_000; key++) {
      store.put(key, "value " + key);
    }
    for (long key = 0; key < 2_000; key += 2) {
      store.put(key, DELETED);
    }
    System.out.println("Found " + store.countPresent(2_000) + " keys before compaction.");
    store.compact();
    System.out.println("Found " + store.countPresent(2_000) + " keys after it.");
    System.out.println(
        "Saved " + store.filesSkipped + " of " + store.filesConsidered + " file reads.");
  }

  void put(long key, String value) throws IOException {
    memory.put(key, value);
    if (memory.size() == FILE_ENTRIES) {
      newestFirst.push(new SortedFile(Files.createTempFile(folder, "sorted", ".txt"), memory));
      memory.clear();
    }
  }

  Optional<String> get(long key) throws IOException {
    String value = memory.get(key);
    for (var files = newestFirst.iterator(); value == null && files.hasNext(); ) {
      SortedFile file = files.next();
      filesConsidered++;
      if (file.filter.mightContain(key)) {
        value = file.read().get(key);
      } else {
        filesSkipped++;
      }
    }
    return Optional.ofNullable(value).filter(found -> !found.equals(DELETED));
  }

  void compact() throws IOException {
    while (newestFirst.size() > 1) {
      SortedFile oldest = newestFirst.removeLast();
      oldest.absorb(newestFirst.removeLast());
      newestFirst.addLast(oldest);
    }
  }

  private int countPresent(long keys) throws IOException {
    int present = 0;
    for (long key = 0; key < keys; key++) {
      present += get(key).isPresent() ? 1 : 0;
    }
    return present;
  }
}
