package dev.brood.group;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/**
 * An entry of the group's log. docs/formats/group-data.md has the layout.
 *
 * @param term of the leader whose keyspace made it; the entry is void if it was logged in another
 */
record LogEntry(EntryKind kind, long term, ByteString body) {
  /** Well below Ratis's limit of 4 MB. */
  static final int MAX_BODY_BYTES = 1 << 20;

  private static final byte VERSION = 1;
  private static final int HEAD_BYTES = 2 + Long.BYTES;

  enum EntryKind {
    /** A spool's number, and the next bytes of its file. The commit that follows refers to it. */
    FILE('F'),
    /** Records, of which more follow. */
    PART('P'),
    /** The last records of a commit. */
    COMMIT('C');

    private final byte code;

    EntryKind(char code) {
      this.code = (byte) code;
    }
  }

  static LogEntry decode(ByteString bytes) throws IOException {
    if (bytes.size() >= HEAD_BYTES && bytes.byteAt(0) == VERSION) {
      for (EntryKind kind : EntryKind.values()) {
        if (kind.code == bytes.byteAt(1)) {
          long term = bytes.substring(2, HEAD_BYTES).asReadOnlyByteBuffer().getLong();
          return new LogEntry(kind, term, bytes.substring(HEAD_BYTES));
        }
      }
    }
    throw new IOException("its format needs a newer Brood");
  }

  ByteString encode() {
    ByteBuffer bytes = ByteBuffer.allocate(HEAD_BYTES + body.size());
    body.copyTo(bytes.put(VERSION).put(kind.code).putLong(term));
    return UnsafeByteOperations.unsafeWrap(bytes.array());
  }
}
