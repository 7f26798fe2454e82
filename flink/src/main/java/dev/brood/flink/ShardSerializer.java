package dev.brood.flink;

import dev.brood.SlidingWindowFilter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;

/**
 * The versioned form of a {@link Shard} in raw keyed state; docs/flink.md gives the fields. It
 * streams, where Flink's {@code SimpleVersionedSerializer} would copy each filter into one array.
 */
record ShardSerializer(Settings settings) {
  private static final int MAGIC = 0x42524446;
  private static final int VERSION = 1;

  void write(Shard shard, OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    out.writeInt(MAGIC);
    out.writeInt(VERSION);
    out.writeLong(settings.windowMillis());
    out.writeBoolean(settings.eventTime());
    out.writeDouble(settings.rate());
    out.writeLong(shard.time());
    shard.filter.writeTo(out);
    out.writeInt(shard.generations.size());
    for (Map.Entry<Long, Buckets> generation : shard.generations.entrySet()) {
      out.writeLong(generation.getKey());
      Buckets buckets = generation.getValue();
      out.writeInt(buckets.size());
      for (int i = 0; i < buckets.size(); i++) {
        out.writeShort(buckets.get(i));
      }
    }
  }

  Shard read(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    if (in.readInt() != MAGIC) {
      throw new IOException("this uid's state was not written by Brood's Deduplicate");
    }
    int version = in.readInt();
    if (version != VERSION) {
      throw new IOException("unknown state version " + version + ": it needs a newer Brood");
    }
    Settings saved = new Settings(in.readLong(), in.readBoolean(), in.readDouble());
    if (!saved.equals(settings)) {
      throw new IOException(
          "the state is %s, but the job asks for %s; restore the old settings, or change the uid to start empty"
              .formatted(saved, settings));
    }
    long time = in.readLong();
    Shard shard = new Shard(SlidingWindowFilter.readFrom(in), time);
    for (int generations = in.readInt(); generations > 0; generations--) {
      Buckets buckets = new Buckets();
      shard.generations.put(in.readLong(), buckets);
      for (int left = in.readInt(); left > 0; left--) {
        buckets.add(in.readUnsignedShort());
      }
    }
    return shard;
  }
}
