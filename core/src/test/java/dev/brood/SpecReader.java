package dev.brood;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.zip.CRC32C;

/** Reads a cuckoo filter as docs/formats/filter.md describes it, with none of Brood's code. */
final class SpecReader {
  private static final String SPACES =
      "[\\t-\\r \\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000]+";

  final long copies;
  private final int flags;
  private final long seed;
  private final int baseShards;
  private final long baseWindows;
  private final int baseBits;
  private final int narrowShards;
  private final List<List<SpecShard>> tiers = new ArrayList<>();

  private record SpecShard(int bits, int extraBits, SpecTable table, List<SpecTable> digits) {}

  @SuppressWarnings("ArrayRecordComponent") // Tables are never compared.
  private record SpecTable(long universe, int windows, byte[] slots, byte[] tags) {
    static SpecTable read(long universe, int windows, ByteBuffer in, boolean tagged) {
      byte[] slots = new byte[(int) (((windows + 1L) * slotBits(universe, windows) + 7) / 8 + 7)];
      byte[] tags = new byte[tagged ? windows / 2 + 1 : 0];
      in.get(slots).get(tags);
      return new SpecTable(universe, windows, slots, tags);
    }

    static long fingerprints(long universe, int windows) {
      return Math.max(3, (universe + windows - 1) / windows);
    }

    static int slotBits(long universe, int windows) {
      return 2 + Long.toBinaryString(fingerprints(universe, windows)).length();
    }

    /** The slot that holds the value, or -1. */
    int find(long value) {
      long first = value / fingerprints(universe, windows);
      long fingerprint = value % fingerprints(universe, windows) + 1;
      long mixed = fingerprint * 0x9E3779B97F4A7C15L;
      long offset = (((mixed ^ (mixed >>> 32)) & 0xFFFFFFFFL) * windows) >>> 32;
      long second = (first + offset) % windows;
      long[] candidates = {first, first + 1, second, second + 1};
      for (int i = 0; i < 4; i++) {
        if (entry(candidates[i]) == 4 * fingerprint + i) {
          return (int) candidates[i];
        }
      }
      return -1;
    }

    long entry(long slot) {
      int width = slotBits(universe, windows);
      long entry = 0;
      for (int i = 0; i < width; i++) {
        long bit = slot * width + i;
        entry |= ((slots[(int) (bit / 8)] >> (int) (bit % 8)) & 1L) << i;
      }
      return entry;
    }
  }

  SpecReader(byte[] file) {
    ByteBuffer in = ByteBuffer.wrap(file).order(LITTLE_ENDIAN);
    assertThat(file).startsWith(0x89, 0x42, 0x52, 0x4F, 0x4F, 0x44, 0x0D, 0x0A, 1, 0, 1, 1);
    assertThat(in.getInt(28)).isEqualTo(checksum(in.slice(0, 28)));
    flags = in.getInt(12);
    seed = in.getLong(16);
    Deque<ByteBuffer> sections = sections(file);

    ByteBuffer plan = sections.pop().position(36);
    baseShards = plan.getInt();
    baseWindows = plan.getInt();
    baseBits = plan.getInt();
    narrowShards = plan.getInt();
    int planned = plan.getInt();
    for (int tier = plan.getInt(56 + 24 * planned) - 1; tier >= 0; tier--) {
      List<SpecShard> shards = new ArrayList<>();
      while (shards.size() < plan.getInt(56 + 24 * tier)) {
        shards.add(readShard(shards.size(), plan.getInt(60 + 24 * tier), sections));
      }
      tiers.add(shards);
    }
    copies = sections.pop().getLong();
    assertThat(sections).isEmpty();
  }

  /** The payloads before the index, checked against it. */
  static Deque<ByteBuffer> sections(byte[] file) {
    ByteBuffer in = ByteBuffer.wrap(file).order(LITTLE_ENDIAN);
    assertThat(file).endsWith("BEND".getBytes(UTF_8));
    int indexStart = file.length - 8 * in.getInt(file.length - 8) - 20;
    ByteBuffer index = payload(in.position(indexStart));
    Deque<ByteBuffer> sections = new ArrayDeque<>();
    for (in.position(32); in.position() < indexStart; ) {
      ByteBuffer payload = payload(in);
      assertThat(index.getInt()).isEqualTo(payload.remaining());
      assertThat(index.getInt()).isEqualTo(checksum(payload));
      sections.add(payload);
    }
    return sections;
  }

  static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.duplicate());
    return (int) crc.getValue();
  }

  long count(long key) {
    return countHash(hash(key));
  }

  /** Whether the last tier, which holds the key, has it in its second window. */
  boolean isInSecondWindow(long key) {
    SpecShard shard = shardOf(tiers.get(0), hash(key));
    return (shard.table.entry(shard.table.find(value(shard, hash(key)))) & 2) != 0;
  }

  long count(String key) {
    String text =
        (flags & 2) == 0 ? key : key.replaceAll("\\A" + SPACES + "|" + SPACES + "\\z", "");
    int[] codePoints =
        text.codePoints()
            .map(c -> (flags & 1) == 0 ? c : Character.toLowerCase(Character.toUpperCase(c)))
            .toArray();
    return countHash(hash(new String(codePoints, 0, codePoints.length).getBytes(UTF_8)));
  }

  private long hash(long key) {
    return hash(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(key).array());
  }

  private long hash(byte[] key) {
    return Hashing.xxh3_64(seed).hashBytesToLong(key);
  }

  private static SpecShard shardOf(List<SpecShard> shards, long h) {
    return shards.get((int) Long.remainderUnsigned(h, shards.size()));
  }

  private long value(SpecShard shard, long h) {
    long rest = (h * baseWindows) & ~1L;
    long high = ((h >>> 24) * baseWindows) >>> 40;
    long low = (rest - (rest >>> shard.bits)) >>> (64 - shard.bits - shard.extraBits);
    return ((high * ((1L << shard.bits) - 1)) << shard.extraBits) + low;
  }

  private long countHash(long h) {
    long count = 0;
    for (List<SpecShard> shards : tiers) {
      SpecShard shard = shardOf(shards, h);
      long value = value(shard, h);
      count += shard.table.find(value) < 0 ? 0 : 1;
      for (int d = 0; d < shard.digits.size(); d++) {
        SpecTable digit = shard.digits.get(d);
        int slot = digit.find(value);
        count += slot < 0 ? 0 : (((digit.tags[slot / 2] >> (slot % 2 * 4)) & 15) + 1L) << (4 * d);
      }
    }
    return count;
  }

  private SpecShard readShard(int shard, int extraBits, Deque<ByteBuffer> sections) {
    int bits = shard % baseShards < narrowShards ? baseBits - 1 : baseBits;
    long universe = (baseWindows * ((1L << bits) - 1)) << extraBits;
    ByteBuffer head = sections.pop();
    ByteBuffer slots = sections.pop();
    SpecTable table = SpecTable.read(universe, head.getInt(), slots, false);
    List<SpecTable> digits = new ArrayList<>();
    for (int left = head.getInt(); left > 0; left--) {
      digits.add(SpecTable.read(universe, head.getInt(), head, true));
    }
    assertThat(head.remaining() + slots.remaining()).isZero();
    return new SpecShard(bits, extraBits, table, digits);
  }

  private static ByteBuffer payload(ByteBuffer in) {
    int length = in.getInt();
    assertThat(in.getInt()).isEqualTo(~length);
    ByteBuffer payload = in.slice(in.position(), length).order(LITTLE_ENDIAN);
    assertThat(in.position(in.position() + length).getInt()).isEqualTo(checksum(payload));
    return payload;
  }
}
