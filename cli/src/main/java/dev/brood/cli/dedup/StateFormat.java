package dev.brood.cli.dedup;

import dev.brood.KeyRules;
import dev.brood.cli.input.log.LogPosition;
import dev.brood.cli.shell.Signature;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

/** A state's bytes, as docs/formats/dedup-state.md specifies them. */
final class StateFormat {
  private static final int VERSION = 2;

  private StateFormat() {}

  /** Reads to the stream's end, and refuses a state that was made in another mode. */
  static DedupState read(InputStream stream, DedupMode mode) throws IOException {
    Checksum checksum = new CRC32C();
    DataInputStream in = new DataInputStream(new CheckedInputStream(stream, checksum));
    int version = readVersion(in);
    KeyRules rules = new KeyRules(in.readBoolean(), in.readBoolean());
    DedupMode saved =
        new DedupMode(in.readDouble(), new WindowLength(in.readLong(), in.readLong()), rules);
    verify(in, checksum);
    if (!saved.equals(mode)) {
      throw new IOException(
          "it was made with " + saved.asOptions() + "; give the same options, or another file");
    }
    SeenLines seen = SeenLines.readFrom(in, mode);
    DedupState state = version == 1 ? new DedupState(seen, 0) : readHistory(in, seen);
    verify(in, checksum);
    if (in.read() >= 0) {
      throw new IOException("the state is damaged: more bytes follow its end");
    }
    return state;
  }

  static void write(DedupState state, DedupMode mode, OutputStream stream) throws IOException {
    Checksum checksum = new CRC32C();
    DataOutputStream out = new DataOutputStream(new CheckedOutputStream(stream, checksum));
    out.write(Signature.DEDUP_STATE.bytes());
    out.writeShort(VERSION);
    out.writeBoolean(mode.rules().ignoreCase());
    out.writeBoolean(mode.rules().trim());
    out.writeDouble(mode.rate());
    out.writeLong(mode.window().lines());
    out.writeLong(mode.window().millis());
    out.writeInt((int) checksum.getValue());
    state.seen.writeTo(out);
    writeHistory(state, out);
    out.writeInt((int) checksum.getValue());
  }

  private static DedupState readHistory(DataInputStream in, SeenLines seen) throws IOException {
    DedupState state = new DedupState(seen, in.readInt());
    state.lastInput = in.readLong();
    state.lastHeader = in.readLong();
    state.fragments.readFrom(in);
    for (int left = in.readInt(); left > 0; left--) {
      state.outputs.put(in.readUTF(), Receipt.readFrom(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      state.logs.put(in.readUTF(), LogPosition.readFrom(in));
    }
    for (int left = in.readInt(); left > 0; left--) {
      state.headers.put(in.readLong(), in.readLong());
    }
    return state;
  }

  private static void writeHistory(DedupState state, DataOutputStream out) throws IOException {
    out.writeInt(state.keyParts);
    out.writeLong(state.lastInput);
    out.writeLong(state.lastHeader);
    state.fragments.writeTo(out);
    out.writeInt(state.outputs.size());
    for (Map.Entry<String, Receipt> output : state.outputs.entrySet()) {
      out.writeUTF(output.getKey());
      output.getValue().writeTo(out);
    }
    out.writeInt(state.logs.size());
    for (Map.Entry<String, LogPosition> log : state.logs.entrySet()) {
      out.writeUTF(log.getKey());
      log.getValue().writeTo(out);
    }
    // A copy, as a reader that was told to stop may still add one.
    Map<Long, Long> headers = new TreeMap<>(state.headers);
    out.writeInt(headers.size());
    for (Map.Entry<Long, Long> header : headers.entrySet()) {
      out.writeLong(header.getKey());
      out.writeLong(header.getValue());
    }
  }

  private static int readVersion(DataInputStream in) throws IOException {
    if (!Signature.DEDUP_STATE.starts(in)) {
      throw new IOException("not a state file of brood dedup");
    }
    int version = in.readUnsignedShort();
    if (version < 1 || version > VERSION) {
      throw new IOException("unknown state version " + version + ": it needs a newer Brood");
    }
    return version;
  }

  private static void verify(DataInputStream in, Checksum checksum) throws IOException {
    int expected = (int) checksum.getValue();
    if (in.readInt() != expected) {
      throw new IOException("the state is damaged: a checksum does not match");
    }
  }
}
