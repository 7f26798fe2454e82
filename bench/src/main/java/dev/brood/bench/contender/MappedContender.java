package dev.brood.bench.contender;

import dev.brood.CuckooFilter;
import dev.brood.MappedCuckooFilter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Brood's default filter, filled on the heap and then looked up in its mapped file. */
final class MappedContender implements Contender.Batching {
  private final CuckooFilter source;
  private @Nullable MappedCuckooFilter mapped;

  MappedContender(CuckooFilter source) {
    this.source = source;
  }

  @Override
  public MappedCuckooFilter filter() {
    return Objects.requireNonNull(mapped, "the fill is not finished");
  }

  @Override
  public int lookUp(long[] keys) {
    MappedCuckooFilter filter = filter();
    int found = 0;
    for (long key : keys) {
      found += filter.mightContain(key) ? 1 : 0;
    }
    return found;
  }

  @Override
  public int lookUp(String[] keys) {
    MappedCuckooFilter filter = filter();
    int found = 0;
    for (String key : keys) {
      found += filter.mightContain(key) ? 1 : 0;
    }
    return found;
  }

  @Override
  public void add(long[] keys) {
    source.addAll(keys);
  }

  @Override
  public void add(String[] keys) {
    source.addAll(keys);
  }

  @Override
  public void finishFill() {
    try {
      Path file = Files.createTempFile("bench", ".brood");
      file.toFile().deleteOnExit();
      source.save(file);
      mapped = CuckooFilter.map(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public long sizeInBytes() {
    return filter().sizeInBytes();
  }
}
