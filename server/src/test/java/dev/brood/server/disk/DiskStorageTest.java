package dev.brood.server.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.brood.server.store.AddRule;
import dev.brood.server.store.Blueprint;
import dev.brood.server.store.Entry;
import dev.brood.server.store.Items;
import dev.brood.server.store.Key;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Settings;
import dev.brood.server.store.WriteRefusedException;
import dev.brood.server.testing.GoldenDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The test's thread plays the event loop, so it decides what happens between any two steps. */
@Timeout(120)
class DiskStorageTest implements CommitListener {
  private static final Key KEY = new Key(0, new byte[] {'k'});
  private static final Key QUIET = new Key(0, new byte[] {'q'});

  @TempDir Path directory;
  private final BlockingQueue<Runnable> loop = new LinkedBlockingQueue<>();
  private final List<String> failures = new ArrayList<>();
  private boolean syncEveryCommit = true;
  private boolean hasReaders = true;
  private Keyspace keyspace;
  private DiskStorage storage;

  @Override
  public void acknowledged() {}

  @Override
  public void failed(String cause) {
    failures.add(cause);
  }

  @Override
  public boolean hasReaders() {
    return hasReaders;
  }

  @Test
  void withoutReadersTheLoopSyncsASmallCommitItself() throws Exception {
    open();
    Entry entry = create(KEY);
    settle();
    hasReaders = false;
    add(entry, 1);
    long commit = keyspace.takeObservedCommit();

    loop.remove().run();
    assertThat(keyspace.journal().acknowledged()).isLessThan(commit);
    loop.remove().run();
    assertThat(keyspace.journal().acknowledged()).isEqualTo(commit);
    assertThat(storage.status().syncs()).isEqualTo(2);
    storage.close();
  }

  @Test
  void readOfAnUnsyncedWriteWaitsAndAReadElsewhereDoesNot() throws Exception {
    open();
    create(QUIET);
    Entry entry = create(KEY);
    settle();
    add(entry, 1);
    add(entry, 2);
    long commit = keyspace.takeObservedCommit();
    loop.take().run();
    assertThat(keyspace.journal().acknowledged()).as("written, not synced").isLessThan(commit);

    keyspace.find(KEY);
    assertThat(keyspace.takeObservedCommit()).isEqualTo(commit);
    keyspace.find(QUIET);
    assertThat(keyspace.takeObservedCommit()).isLessThan(commit);
    loop.take().run();
    assertThat(keyspace.journal().acknowledged()).isEqualTo(commit);
    assertThat(storage.status().syncs()).isEqualTo(2);
    storage.close();
  }

  @Test
  void failedWriteIsNeverAcknowledgedAndASnapshotRepairsTheLog() throws Exception {
    open();
    Entry entry = create(KEY);
    settle();
    add(entry, 1);
    // An interrupt closes the channel under the write.
    Runnable commit = loop.take();
    Thread.currentThread().interrupt();
    commit.run();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(failures).hasSize(1);
    assertThatThrownBy(() -> keyspace.journal().reserve(1))
        .isInstanceOf(WriteRefusedException.class);

    storage.maintain();
    while (storage.problem() != null) {
      loop.take().run();
    }
    add(entry, 2);
    reopen();
    assertThat(keyspace.find(KEY).value().size()).isEqualTo(2);
    storage.close();
  }

  @Test
  void writesDuringASnapshotAreRecoveredOnce() throws Exception {
    open();
    Entry entry = create(KEY);
    long adds = 0;
    for (int round = 0; round < 5; round++) {
      for (CompletableFuture<Void> done = storage.snapshot(); !done.isDone(); loop.take().run()) {
        add(entry, ++adds * 0x9E3779B97F4A7C15L);
      }
    }
    reopen();
    assertThat(keyspace.find(KEY).value().size()).isEqualTo(adds);
    storage.close();
  }

  @Test
  void holeAmongUnsyncedFramesIsATornTail() throws Exception {
    open();
    create(KEY);
    storage.close();
    syncEveryCommit = false;
    open();
    Entry entry = keyspace.find(KEY);
    Path log = directory.resolve("log-1");
    int synced = (int) storage.status().logBytes();
    for (int frame = 0; frame < 3; frame++) {
      add(entry, frame);
      loop.take().run();
    }
    byte[] afterPowerCut = Files.readAllBytes(log);
    Arrays.fill(afterPowerCut, synced, synced + 30, (byte) 0);

    storage.close();
    Files.write(log, afterPowerCut);
    open();
    assertThat(keyspace.find(KEY).value().size()).isZero();
    storage.close();
  }

  @Test
  void everyCutOfTheLastLogLeavesWholeCommits() throws Exception {
    open();
    Entry entry = create(KEY);
    settle();
    int start = (int) storage.status().logBytes();
    for (int commit = 0; commit < 2; commit++) {
      add(entry, 1);
      add(entry, 2);
      settle();
    }
    storage.close();
    byte[] whole = Files.readAllBytes(directory.resolve("log-1"));
    List<Long> sizes = new ArrayList<>();
    for (int length = start; length <= whole.length; length++) {
      Files.write(directory.resolve("log-1"), Arrays.copyOf(whole, length));
      open();
      sizes.add(keyspace.find(KEY).value().size());
      storage.close();
    }
    assertThat(sizes).isSorted().containsOnly(0L, 2L, 4L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @Tag("slow")
  void anyChangedByteOfAcknowledgedDataStopsStartUpAndNamesTheFile(int version) throws IOException {
    GoldenDirectory.copyTo(directory, version);
    for (String name : directory.toFile().list()) {
      Path file = directory.resolve(name);
      byte[] whole = Files.readAllBytes(file);
      // A log ends with an empty frame, which holds no data.
      int data = whole.length - (name.startsWith("log") ? LogHeader.FRAME_BYTES : 0);
      for (int at = 0; at < data; at += name.equals("log-3") ? 3 : 7) {
        byte[] changed = whole.clone();
        changed[at] ^= 0x10;
        Files.write(file, changed);
        assertThatThrownBy(this::open, "%s at %d", name, at)
            .isInstanceOf(IOException.class)
            .hasMessageContaining(name);
        assertThat(file).hasBinaryContent(changed);
      }
      Files.write(file, whole);
    }
  }

  private void open() throws IOException {
    loop.clear();
    keyspace = new Keyspace();
    storage = new DiskStorage(directory, keyspace, loop::add, syncEveryCommit, this, notice -> {});
  }

  private void reopen() throws IOException {
    storage.close();
    open();
  }

  private Entry create(Key key) {
    return keyspace.create(key, new Blueprint(Settings.AUTOMATIC, 0.001, 10_000, 0).build());
  }

  private void add(Entry entry, long number) {
    Items items = new Items(1);
    byte[] item = Long.toString(number).getBytes(UTF_8);
    items.append(entry.value(), item, 0, item.length);
    keyspace.add(entry, items, new AddRule(false, true, true));
  }

  private void settle() throws InterruptedException {
    for (long commit = keyspace.takeObservedCommit();
        keyspace.journal().acknowledged() < commit; ) {
      loop.take().run();
    }
  }
}
