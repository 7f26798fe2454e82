package dev.brood.examples;

import dev.brood.CuckooFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/** A file of sorted {@code key=value} lines, and a filter of its keys. */
final class SortedFile {
  final CuckooFilter filter;
  private final Path path;

  SortedFile(Path path, SortedMap<Long, String> entries) throws IOException {
    this.path = path;
    filter = CuckooFilter.create(entries.size(), 0.001);
    entries.keySet().forEach(filter::add);
    write(entries);
  }

  SortedMap<Long, String> read() throws IOException {
    SortedMap<Long, String> entries = new TreeMap<>();
    for (String line : Files.readAllLines(path)) {
      String[] entry = line.split("=", 2);
      entries.put(Long.parseLong(entry[0]), entry[1]);
    }
    return entries;
  }

  /** Takes in a newer file's entries and deletes that file. This must be the oldest file. */
  void absorb(SortedFile newer) throws IOException {
    SortedMap<Long, String> entries = read();
    // snippet-start: compaction
    newer
        .read()
        .forEach(
            (key, value) -> {
              if (value.equals(LogStructuredStore.DELETED)) {
                if (entries.remove(key) != null) {
                  filter.remove(key); // only a key that the file really had
                }
              } else if (entries.put(key, value) == null) {
                filter.add(key);
              }
            });
    // snippet-end: compaction
    write(entries);
    Files.delete(newer.path);
  }

  private void write(SortedMap<Long, String> entries) throws IOException {
    Files.write(
        path, entries.entrySet().stream().map(e -> e.getKey() + "=" + e.getValue()).toList());
  }
}
