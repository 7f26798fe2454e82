package dev.brood.cli.dedup;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * What a state knows of the last lines that went to one output file.
 *
 * @param stamps one for each input file that has been read into it
 * @param content a checksum of what was last read
 * @param header the output's last header
 * @param staged the hidden file beside the output that holds the lines, until they are published
 * @param offset where in the output they go; at 0 they replace it
 */
record Receipt(Set<Long> stamps, long content, long header, String staged, long offset) {
  /** Stands for a file as it is now. */
  static long stamp(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return Hashing.xxh3_64()
        .hashStream()
        .putString(file.toRealPath() + " " + attributes.fileKey())
        .putLong(attributes.size())
        .putLong(attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS))
        .getAsLong();
  }

  static Receipt readFrom(DataInputStream in) throws IOException {
    Set<Long> stamps = new HashSet<>();
    for (int left = in.readInt(); left > 0; left--) {
      stamps.add(in.readLong());
    }
    Receipt read = new Receipt(stamps, in.readLong(), in.readLong(), in.readUTF(), in.readLong());
    // Publishing moves or deletes the staged file, so it must be one of ours.
    if (read.offset < 0 || !read.staged.matches(OutputFiles.STAGED_NAME)) {
      throw new IOException("the state is damaged: it holds a receipt that no run wrote");
    }
    return read;
  }

  void writeTo(DataOutputStream out) throws IOException {
    out.writeInt(stamps.size());
    for (long stamp : stamps) {
      out.writeLong(stamp);
    }
    out.writeLong(content);
    out.writeLong(header);
    out.writeUTF(staged);
    out.writeLong(offset);
  }

  /** Moves the lines to the output, if they still wait. It may be cut short and done again. */
  void publish(Path output) throws IOException {
    Path lines = output.resolveSibling(staged);
    if (!Files.exists(lines)) {
      return;
    } else if (offset == 0) {
      Files.move(lines, output, ATOMIC_MOVE);
      return;
    }
    try (FileChannel file = FileChannel.open(output, CREATE, WRITE)) {
      Files.copy(lines, Channels.newOutputStream(file.position(Math.min(offset, file.size()))));
      file.force(true);
    }
    Files.delete(lines);
  }
}
