package dev.brood.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.io.AtomicFile;
import dev.brood.server.disk.DataDirectory;
import dev.brood.server.disk.DiskStorage;
import dev.brood.server.disk.Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** A member's files. docs/formats/group-data.md lists them. */
final class MemberDirectory implements Closeable {
  private static final String FORMAT = "brood member 1";

  /** Where the log of a group that starts from a backup begins. */
  private static final TermIndex SEED = TermIndex.valueOf(1, 1);

  final Path path;
  final Path scratch;

  // Only startOver replaces these.
  volatile MemberId self;
  volatile SnapshotFiles snapshots;

  private final DataDirectory outer;
  private final Path identity;
  private final Path ratis;
  private volatile boolean founder;
  private @Nullable String backupChecksum;

  private MemberDirectory(DataDirectory outer, Address address) throws IOException {
    this.outer = outer;
    path = outer.group();
    identity = path.resolve("member");
    scratch = path.resolve("scratch");
    ratis = path.resolve(Consensus.GROUP.getUuid().toString());
    Path log = ratis.resolve("current");
    // The term and the vote are what an id stands for.
    if (Files.exists(log.resolve("raft-meta"))) {
      self = readIdentity();
      if (!self.address().equals(address)) {
        throw new IOException(
            path
                + " belongs to the member "
                + self.address()
                + "; a member at another address starts with an empty directory");
      }
    } else if (list(log, "log_*").isEmpty() && list(ratis.resolve("sm"), "*").isEmpty()) {
      DataDirectory.create(path);
      self = MemberId.fresh(address);
      writeIdentity();
    } else {
      throw new IOException(damaged("raft-meta is missing"));
    }
    FileUtils.deleteFully(scratch);
    Files.createDirectory(scratch);
    snapshots = new SnapshotFiles(ratis);
    SnapshotInfo latest = snapshots.getLatestSnapshot();
    LogRepair.mend(log, latest == null ? -1 : latest.getIndex());
  }

  static MemberDirectory open(Path directory, Address address) throws IOException {
    DataDirectory outer = DataDirectory.open(directory);
    try {
      return new MemberDirectory(outer, address);
    } catch (IOException | RuntimeException e) {
      outer.close();
      throw e;
    }
  }

  /** Empty for a missing directory. */
  static List<Path> list(Path directory, String glob) throws IOException {
    List<Path> files = new ArrayList<>();
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory, glob)) {
        stream.forEach(files::add);
      }
    }
    return files;
  }

  boolean isFounder() {
    return founder;
  }

  /** Where SAVE writes, as on a single server. */
  Path backup() {
    return outer.snapshot();
  }

  /** Tells apart the files of single servers that members were given; empty if there are none. */
  synchronized String backupChecksum() throws IOException {
    if (backupChecksum == null) {
      List<Path> files = outer.dataFiles().stream().sorted().toList();
      CRC32 checksum = new CRC32();
      for (Path file : files) {
        try (InputStream in = new CheckedInputStream(Files.newInputStream(file), checksum)) {
          in.transferTo(OutputStream.nullOutputStream());
        }
      }
      backupChecksum = files.isEmpty() ? "" : Long.toHexString(checksum.getValue());
    }
    return backupChecksum;
  }

  /** Makes this the first member of a new group, with the keys of any backup. Ratis is stopped. */
  void found() throws IOException {
    if (!outer.dataFiles().isEmpty()) {
      // A start changes the files that it reads, so it gets copies.
      Path copy = Files.createDirectory(scratch.resolve("backup"));
      for (Path file : outer.dataFiles()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
      Path seed = scratch.resolve("seed");
      new Snapshot(DiskStorage.read(copy)).write(seed);
      snapshots.publish(seed, SEED);
      FileUtils.deleteFully(copy);
    }
    founder = true;
    writeIdentity();
  }

  /** Drops the log, and with it the id, as if the directory had been wiped. Ratis is stopped. */
  void startOver() throws IOException {
    // In one step, since a start refuses half a log.
    Path dropped = Files.move(ratis, scratch.resolve("dropped"), StandardCopyOption.ATOMIC_MOVE);
    AtomicFile.forceDirectory(path);
    FileUtils.deleteFully(dropped);
    self = MemberId.fresh(self.address());
    writeIdentity();
    snapshots = new SnapshotFiles(ratis);
  }

  String damaged(@Nullable String cause) {
    return "cannot go on from "
        + path
        + ": "
        + cause
        + "; if that cannot be mended and the other members are well, delete it to catch up from them";
  }

  @Override
  public void close() throws IOException {
    outer.close();
  }

  private MemberId readIdentity() throws IOException {
    List<String> lines = Files.readAllLines(identity, ISO_8859_1);
    String refusal = identity + " is damaged, or needs a newer Brood";
    if (lines.size() != 3
        || !lines.get(0).equals(FORMAT)
        || !lines.get(2).matches("founder|joiner")) {
      throw new IOException(refusal);
    }
    founder = lines.get(2).equals("founder");
    try {
      return MemberId.parse(lines.get(1));
    } catch (IllegalArgumentException e) {
      throw new IOException(refusal, e);
    }
  }

  private void writeIdentity() throws IOException {
    String text = FORMAT + "\n" + self + "\n" + (founder ? "founder" : "joiner") + "\n";
    AtomicFile.replaceDurably(
        identity, AtomicFile.Access.OWNER_ONLY, out -> out.write(text.getBytes(ISO_8859_1)));
  }
}
