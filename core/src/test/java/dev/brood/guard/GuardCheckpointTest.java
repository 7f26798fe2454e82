package dev.brood.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.CuckooFilter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardCheckpointTest extends GuardFixture {
  private Path file;

  @BeforeEach
  void chooseFile(@TempDir Path folder) {
    file = folder.resolve("guard.checkpoint");
  }

  @Test
  void servesWithoutAScanIfTheStoreHasNotChanged() throws Exception {
    guard.put(-1L, "new");
    assertThat(guard.save(file, store::version)).isTrue();
    store.afterScanning = TIME_OUT;

    assertThat(restart(RATE)).isTrue();

    assertFindsEveryStoredKey();
    guard.delete(-1L);
    assertThat(copies()).isEqualTo(KEYS);
  }

  @Test
  void doesNotTrustAFileOlderThanTheStore() throws Exception {
    guard.save(file, store::version);
    guard.put(-1L, "after the save");

    assertThat(restart(RATE)).isFalse();

    assertThat(guard.isReady()).isFalse();
    assertFindsEveryStoredKey();
  }

  @Test
  void doesNotUseAMissingFileOrOneOfAHigherRate() throws Exception {
    assertThat(guard.restore(file, store::version)).isFalse();
    guard.save(file, store::version);
    assertThat(restart(RATE / 2)).isFalse();
  }

  @Test
  void refusesADamagedFileAndABareFilter() throws Exception {
    guard.save(file, store::version);
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 1));
    assertThatIOException().isThrownBy(() -> restart(RATE)).withMessageContaining("truncated");

    CuckooFilter.create(KEYS, RATE).save(file);
    assertThatIOException().isThrownBy(() -> restart(RATE)).withMessageContaining("checkpoint");
    assertThat(guard.isReady()).isFalse();
  }

  @Test
  void savesNothingThatDoesNotAccountForEveryKey() throws Exception {
    assertThat(Guard.create(store, DIGITS, RATE).save(file, store::version)).isFalse();

    store.afterWrite = TIME_OUT;
    assertThatThrownBy(() -> guard.put(-1L, "in doubt")).isInstanceOf(SQLException.class);
    assertThat(guard.save(file, store::version)).isFalse();

    guard.rebuild();
    store.load(KEYS, 2 * KEYS);
    assertThat(guard.audit()).isNotEmpty();
    assertThat(guard.save(file, store::version)).isFalse();
    assertThat(file).doesNotExist();
  }

  /** Made by this fixture's guard, with {@code guard.save(file, () -> "golden")}. */
  @Test
  void restoresTheGoldenFile() throws Exception {
    guard = Guard.create(store, DIGITS, RATE);

    assertThat(
            guard.restore(Path.of(getClass().getResource("v1.checkpoint").toURI()), () -> "golden"))
        .isTrue();

    assertThat(copies()).isEqualTo(KEYS);
    assertFindsEveryStoredKey();
  }

  private boolean restart(double rate) throws Exception {
    guard = Guard.create(store, DIGITS, rate, Duration.ZERO);
    return guard.restore(file, store::version);
  }
}
