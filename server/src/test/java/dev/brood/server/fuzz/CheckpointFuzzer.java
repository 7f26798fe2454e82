package dev.brood.server.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.KeyEncoder;
import dev.brood.guard.Guard;
import dev.brood.guard.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A guard either refuses a checkpoint with {@link IOException}, or works afterwards: it finds what
 * is put, before and after a rebuild, and saves a file that restores.
 */
public final class CheckpointFuzzer {
  private static final int KEYS = 40;

  private record SetStore(Set<String> keys) implements Store<String, String, RuntimeException> {
    @Override
    public Optional<String> lookup(String key) {
      return Optional.of(key).filter(keys::contains);
    }

    @Override
    public boolean insert(String key, String value) {
      return keys.add(key);
    }

    @Override
    public boolean delete(String key) {
      return keys.remove(key);
    }

    @Override
    public void scan(Consumer<? super String> action) {
      keys.forEach(action);
    }
  }

  private CheckpointFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    ByteArrayOutputStream repaired = new ByteArrayOutputStream();
    for (String container : new String(input, ISO_8859_1).split("(?<=BEND)", -1)) {
      repaired.write(Checksums.repairFilterFile(container.getBytes(ISO_8859_1)));
    }
    Path file = Files.createTempFile("brood-fuzz", ".checkpoint");
    try {
      restore(Files.write(file, input));
      restore(Files.write(file, repaired.toByteArray()));
    } finally {
      Files.delete(file);
    }
  }

  private static void restore(Path file) throws IOException {
    SetStore store = new SetStore(new HashSet<>());
    var guard = Guard.create(store, KeyEncoder.text(), 0.03);
    try {
      guard.restore(file, () -> "golden");
    } catch (IOException refused) {
      Objects.requireNonNull(refused.getMessage(), "the refusal names no cause");
      return;
    }
    for (int key = 0; key < KEYS; key++) {
      guard.put("key " + key, "");
    }
    boolean found = store.keys.stream().allMatch(guard::mightContain);
    guard.rebuild();
    if (!(found
        && guard.save(file, () -> "next")
        && guard.restore(file, () -> "next")
        && store.keys.stream().allMatch(guard::mightContain))) {
      throw new AssertionError("a stored key is missing, or the guard is not ready");
    }
  }
}
