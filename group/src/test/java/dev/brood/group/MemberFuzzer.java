package dev.brood.group;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/**
 * The input is a file of a member's log, or the text of its id. Each is refused with a cause, or
 * read. The entries' checksums are passed over, since a peer could send anything under a right one.
 */
public final class MemberFuzzer {
  private MemberFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    parseId(new String(input, ISO_8859_1));
    Path directory = Files.createTempDirectory("brood-fuzz");
    try {
      mend(directory, input);
      replay(directory, input);
    } finally {
      // This fails if a spool was left behind.
      Files.delete(directory);
    }
  }

  private static void parseId(String text) {
    MemberId id;
    try {
      id = MemberId.parse(text);
    } catch (IllegalArgumentException refused) {
      return;
    }
    if (!MemberId.of(id.raftId()).equals(id)) {
      throw new AssertionError("the id is not read as it is written");
    }
  }

  private static void mend(Path directory, byte[] input) throws IOException {
    Path file = Files.write(directory.resolve("log_inprogress_0"), input);
    LogRepair.mend(directory, -1);
    long size = Files.size(file);
    LogRepair.mend(directory, -1);
    if (Files.size(file) != size) {
      throw new AssertionError("the second start cuts off more");
    }
    Files.delete(file);
  }

  /** Returns the number of keys, or -1 if the log is refused. */
  static int replay(Path directory, byte[] log) {
    InputStream in = new ByteArrayInputStream(log, LogRepair.HEADER_BYTES, log.length);
    try (Replica replica = new Replica(null, directory)) {
      for (LogEntryProto entry; (entry = LogEntryProto.parseDelimitedFrom(in)) != null; ) {
        replica.read(entry);
        replica.apply();
        in.readNBytes(Integer.BYTES);
      }
      return replica.keyspace.entries().size();
    } catch (IOException refused) {
      if (refused.getMessage() == null) {
        throw new AssertionError("the refusal names no cause", refused);
      }
      return -1;
    }
  }
}
