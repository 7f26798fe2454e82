package dev.brood.flink;

import dev.brood.SlidingWindowFilter;
import dev.brood.flink.KeyGroupState.Retired;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;

/**
 * The versioned form of a {@link KeyGroupState} in raw keyed state; docs/formats/flink-state.md
 * gives the fields. It streams, where Flink's {@code SimpleVersionedSerializer} would copy each
 * filter into one array.
 */
record KeyGroupCodec(DedupSettings settings) {
  private static final int MAGIC = 0x42524446;
  private static final int VERSION = 3;

  void write(KeyGroupState group, OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    out.writeInt(MAGIC);
    out.writeInt(VERSION);
    out.writeLong(settings.windowMillis());
    out.writeBoolean(settings.eventTime());
    out.writeDouble(settings.rate());
    writeState(group, out);
  }

  private static void writeState(KeyGroupState group, DataOutputStream out) throws IOException {
    out.writeLong(group.time());
    group.filter.writeTo(out);
    out.writeInt(group.generations.size());
    for (Map.Entry<Long, BucketSet> generation : group.generations.entrySet()) {
      out.writeLong(generation.getKey());
      BucketSet buckets = generation.getValue();
      out.writeInt(buckets.size());
      for (int i = 0; i < buckets.size(); i++) {
        out.writeShort(buckets.get(i));
      }
    }
    Retired retired = group.retired;
    out.writeBoolean(retired != null);
    if (retired != null) {
      writeState(retired.state(), out);
      out.writeLong(retired.lead());
      out.writeLong(retired.until());
    }
  }

  KeyGroupState read(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    if (in.readInt() != MAGIC) {
      throw new IOException("this uid's state was not written by Brood's Deduplicate");
    }
    int version = in.readInt();
    if (version < 1 || version > VERSION) {
      throw new IOException("unknown state version " + version + ": it needs a newer Brood");
    }
    DedupSettings saved = new DedupSettings(in.readLong(), in.readBoolean(), in.readDouble());
    if (!saved.equals(settings)) {
      throw new IOException(
          "the state is %s, but the job asks for %s; restore the old settings, or change the uid to start empty"
              .formatted(saved, settings));
    }
    return readState(in, version);
  }

  private static KeyGroupState readState(DataInputStream in, int version) throws IOException {
    long time = in.readLong();
    KeyGroupState group = new KeyGroupState(SlidingWindowFilter.readFrom(in), time);
    for (int generations = readCount(in, 0, "generations"); generations > 0; generations--) {
      BucketSet buckets = new BucketSet();
      group.generations.put(in.readLong(), buckets);
      for (int left = readCount(in, 1, "buckets"); left > 0; left--) {
        buckets.add(in.readUnsignedShort());
      }
    }
    if (version >= 3 && in.readBoolean()) {
      group.retired = new Retired(readState(in, version), in.readLong(), in.readLong());
    }
    return group;
  }

  private static int readCount(DataInputStream in, int least, String things) throws IOException {
    int count = in.readInt();
    if (count < least) {
      throw new IOException("the state is damaged: it counts " + count + " " + things);
    }
    return count;
  }
}
