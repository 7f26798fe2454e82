package dev.brood.cli.dedup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.brood.KeyRules;
import dev.brood.cli.shell.Errors;
import dev.brood.io.AtomicFile;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

/** The file of {@code --state}, as docs/dedup.md specifies it: settings, then a {@link Memory}. */
record StateFile(Path file, Settings settings) {
  private static final byte[] MAGIC = "\u0089DEDUP\r\n".getBytes(ISO_8859_1);
  private static final int VERSION = 1;

  /** An empty file, as {@code mktemp} makes, is a state that is yet to be written. */
  boolean exists() throws IOException {
    return Files.exists(file) && Files.size(file) > 0;
  }

  Memory load(InstantSource clock) throws IOException {
    Checksum checksum = new CRC32C();
    try (DataInputStream in =
        new DataInputStream(
            new CheckedInputStream(
                new BufferedInputStream(Files.newInputStream(file), 1 << 16), checksum))) {
      Settings saved = readSettings(in);
      verify(in, checksum);
      if (!saved.equals(settings)) {
        throw new IOException(
            "it was made with " + saved.asOptions() + "; give the same options, or another file");
      }
      Memory memory = Memory.readFrom(in, settings, clock);
      verify(in, checksum);
      if (in.read() >= 0) {
        throw new IOException("the state is damaged: more bytes follow its end");
      }
      return memory;
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  void save(Memory memory) throws IOException {
    try {
      AtomicFile.replace(file, out -> write(memory, out));
    } catch (IOException e) {
      throw Errors.in(file, e);
    }
  }

  private void write(Memory memory, OutputStream stream) throws IOException {
    Checksum checksum = new CRC32C();
    DataOutputStream out = new DataOutputStream(new CheckedOutputStream(stream, checksum));
    out.write(MAGIC);
    out.writeShort(VERSION);
    out.writeBoolean(settings.rules().ignoreCase());
    out.writeBoolean(settings.rules().trim());
    out.writeDouble(settings.rate());
    out.writeLong(settings.window().lines());
    out.writeLong(settings.window().millis());
    out.writeInt((int) checksum.getValue());
    memory.writeTo(out);
    out.writeInt((int) checksum.getValue());
  }

  private static Settings readSettings(DataInputStream in) throws IOException {
    if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
      throw new IOException("not a state file of brood dedup");
    }
    int version = in.readUnsignedShort();
    if (version != VERSION) {
      throw new IOException("unknown state version " + version + ": it needs a newer Brood");
    }
    KeyRules rules = new KeyRules(in.readBoolean(), in.readBoolean());
    return new Settings(in.readDouble(), new Window(in.readLong(), in.readLong()), rules);
  }

  private static void verify(DataInputStream in, Checksum checksum) throws IOException {
    int expected = (int) checksum.getValue();
    if (in.readInt() != expected) {
      throw new IOException("the state is damaged: a checksum does not match");
    }
  }
}
