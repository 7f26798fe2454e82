package dev.brood;

import com.esotericsoftware.kryo.DefaultSerializer;
import dev.brood.internal.Require;
import dev.brood.internal.file.ContainerReader;
import dev.brood.internal.file.ContainerWriter;
import dev.brood.internal.file.Kind;
import dev.brood.internal.file.MappedContainer;
import dev.brood.internal.multiset.BulkAdder;
import dev.brood.internal.multiset.Merger;
import dev.brood.internal.multiset.Multiset;
import dev.brood.internal.multiset.MultisetCodec;
import dev.brood.internal.plan.Plan;
import dev.brood.internal.plan.Planner;
import dev.brood.internal.tier.WriteResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Brood's default filter: smaller than a Bloom filter, with removal, unlimited repeats, and growth
 * that keeps the false-positive rate.
 *
 * <pre>{@code
 * CuckooFilter seen = CuckooFilter.create(1_000_000, 0.001);
 * seen.add("alice");
 * seen.mightContain("alice"); // true, always
 * seen.mightContain("bob");   // false, 999 times in 1,000
 * seen.remove("alice");
 * }</pre>
 *
 * <p>It is safe for any number of threads. Lookups take no lock, and writers lock a small shard. If
 * the heap runs out while the filter grows, the add throws {@link OutOfMemoryError} and the filter
 * is whole. Java serialization and Kryo write the file format.
 */
@SuppressWarnings("serial") // It is replaced by its file.
public abstract sealed class CuckooFilter extends AbstractFilter implements Filter, Serializable {
  private static final long serialVersionUID = 1;

  final transient Multiset hashes;

  private CuckooFilter(KeyHasher hasher, Labels labels, Multiset hashes) {
    super(hasher, labels);
    this.hashes = hashes;
  }

  /** A filter that is smallest and fastest up to so many distinct keys, and grows past them. */
  public static CuckooFilter create(long expectedKeys, double falsePositiveRate) {
    return builder().expectedKeys(expectedKeys).falsePositiveRate(falsePositiveRate).build();
  }

  /** A builder; with no options it makes a filter that grows from nothing at a rate of 0.1%. */
  public static Builder builder() {
    return new Builder();
  }

  /** As {@link Filter#readFrom}, for this layout only. */
  public static CuckooFilter readFrom(InputStream in) throws IOException {
    return ContainerReader.read(in, CuckooFilter::decode);
  }

  /** As {@link Filter#load}, for this layout only. */
  public static CuckooFilter load(Path file) throws IOException {
    return ContainerReader.load(file, CuckooFilter::decode);
  }

  /** As {@link #readFrom}, from the bytes of {@link #toByteArray} or of a saved file. */
  public static CuckooFilter fromByteArray(byte[] bytes) throws IOException {
    return ContainerReader.read(bytes, CuckooFilter::decode);
  }

  /** Opens a saved filter for lookups without copying it to the heap, or reading its tables. */
  public static MappedCuckooFilter map(Path file) throws IOException {
    return new MappedCuckooFilter(MappedContainer.map(file, Kind.CUCKOO));
  }

  /**
   * As {@link #map(Path)}, for a filter that takes up {@code length} bytes from {@code offset} in a
   * larger file. Both may pass 2 GiB, and the rest of the file may change.
   */
  public static MappedCuckooFilter map(Path file, long offset, long length) throws IOException {
    return new MappedCuckooFilter(MappedContainer.map(file, offset, length, Kind.CUCKOO));
  }

  /**
   * As {@link #map(Path)}, for the bytes from a buffer's position to its limit. The buffer may be
   * on the heap, direct or mapped. Its position, limit and byte order are left alone, and may
   * change afterwards; the bytes may not.
   */
  public static MappedCuckooFilter wrap(ByteBuffer buffer) throws IOException {
    return new MappedCuckooFilter(MappedContainer.wrap(buffer, Kind.CUCKOO));
  }

  static CuckooFilter decode(ContainerReader reader) throws IOException {
    reader.header().require(Kind.CUCKOO);
    return new Instance(
        KeyHasher.of(reader.header()), Labels.of(reader.header()), MultisetCodec.read(reader));
  }

  @Override
  public boolean mightContainHash(long hash) {
    return hashes.holds(hash);
  }

  @Override
  public int mightContainEachHash(
      long[] hashes, int offset, int count, boolean[] answers, int answerOffset) {
    Batches.checkRanges(hashes, offset, count, answers, answerOffset);
    return this.hashes.newest().containsEach(hashes, offset, count, answers, answerOffset);
  }

  @Override
  public boolean addHash(long hash) {
    return requireRoom(hashes.add(hash, false)) == WriteResult.STORED;
  }

  @Override
  public boolean tryAddHash(long hash) {
    return !countIfRefused(hashes.add(hash, false).isRefusal());
  }

  @Override
  public boolean addIfAbsentHash(long hash) {
    // A repeat takes no lock.
    return !hashes.holds(hash) && storeIfAbsent(hash);
  }

  @Override
  public int addIfAbsentEachHash(
      long[] hashes, int offset, int count, boolean[] stored, int storedOffset) {
    Batches.Write write = (hash, seen) -> seen ? addIfAbsentHash(hash) : storeIfAbsent(hash);
    return Batches.write(this, Batches.LOOKUP, write, hashes, offset, count, stored, storedOffset);
  }

  private boolean storeIfAbsent(long hash) {
    return requireRoom(hashes.add(hash, true)) == WriteResult.STORED;
  }

  /**
   * Stores one more copy of each key, several times faster than a call for each, and on the common
   * fork-join pool if they are many. Other threads may see some keys before the rest. If it throws,
   * even because the heap ran out, none of the keys is stored.
   *
   * @throws FilterFullException if they do not all fit
   */
  public void addAll(long[] keys) {
    requireRoom(
        BulkAdder.addAll(
            hashes,
            keys.length,
            (from, count, into) -> Batches.hashNumbers(hasher, keys, from, count, into)));
  }

  public void addAll(CharSequence[] keys) {
    addAllHashes(Batches.hashAll(hasher, keys), 0, keys.length);
  }

  public void addAll(byte[][] keys) {
    addAllHashes(Batches.hashAll(hasher, keys), 0, keys.length);
  }

  /** As {@link #addAll(long[])}, for {@code count} hashes from {@link #hasher()}. */
  public void addAllHashes(long[] hashes, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, hashes.length);
    requireRoom(
        BulkAdder.addAll(
            this.hashes,
            count,
            (from, length, into) -> System.arraycopy(hashes, offset + from, into, 0, length)));
  }

  @Override
  public boolean removeHash(long hash) {
    return countIfMissed(hashes.remove(hash));
  }

  @Override
  public long countHash(long hash) {
    return hashes.count(hash);
  }

  @Override
  public long size() {
    return hashes.size();
  }

  @Override
  public long sizeInBytes() {
    return hashes.sizeInBytes();
  }

  /**
   * The distinct keys that this filter is sure to take, memory allowing: the expected keys if its
   * size is fixed, and otherwise what a 64-bit hash serves with the share of the rate that is left
   * for growth. Repeats do not count.
   */
  public long maximumKeys() {
    return hashes.plan().maximumKeys();
  }

  /** The limit given to {@link Builder#maximumBytes}, or {@link Long#MAX_VALUE} if none was. */
  public long maximumBytes() {
    return hashes.plan().maximumBytes();
  }

  @Override
  public double falsePositiveRate() {
    return hashes.plan().ownRate();
  }

  @Override
  public FilterStats stats() {
    Sizing sizing = new Sizing(hashes.plan());
    return stats(
        hashes.totals(), hashes.open().size(), sizing, hashes.growthSteps(), hashes.kicks());
  }

  @Override
  public void clear() {
    hashes.clear();
  }

  /**
   * Grows now, so that adds up to so many distinct keys in all need no growing. A filter otherwise
   * grows in small steps, which saves memory but takes most of the time of its adds. It stops short
   * at {@link #maximumKeys} and {@link #maximumBytes}.
   */
  @Override
  public void ensureCapacity(long keys) {
    hashes.reserve(keys);
  }

  /**
   * Gives back the memory that the present keys do not need. A filter that outgrew its estimate and
   * is within it again also gets its speed back. Lookups carry on meanwhile.
   */
  public void trimToSize() {
    hashes.trim();
  }

  @Override
  public CuckooFilter copy() {
    return new Instance(hasher, labelsOfCopy(), hashes.copy());
  }

  /**
   * An empty filter that can be {@linkplain #merge(CuckooFilter) merged} with this one. Such copies
   * merge within the rate as long as their keys together stay within the estimate.
   */
  public CuckooFilter emptyCopy() {
    return emptyCopy(1);
  }

  /**
   * An empty filter for one of so many parts. It is sized for that share of the expected keys and
   * holds that share of the rate, so the parts merge within the rate however far each has grown.
   */
  public CuckooFilter emptyCopy(int parts) {
    return new Instance(hasher, labelsOfCopy(), hashes.emptyPart(parts));
  }

  /**
   * Whether the other filter was made to be merged into this one: it has the same seed and key
   * rules, a {@linkplain KeyKind#matches matching} kind of key, and stores keys in the same form.
   * {@link #merge(CuckooFilter)} still refuses it if the keys of both together would pass this
   * filter's rate or its limit on bytes.
   */
  public boolean canMerge(CuckooFilter other) {
    return hasher.equals(other.hasher)
        && keyKind().matches(other.keyKind())
        && Merger.isCompatible(hashes, other.hashes);
  }

  /**
   * Adds every copy of every key in another filter, all or nothing. Lookups carry on and writers
   * wait. A {@linkplain #emptyCopy(int) part} also gains the other's share of the rate, up to the
   * whole's, and an empty filter with no {@link #keyKind} gains the other's.
   *
   * @throws IllegalArgumentException unless the filters {@linkplain #canMerge can merge} in the
   *     rate
   * @throws FilterFullException if the result would pass {@link Builder#maximumBytes}
   */
  public void merge(CuckooFilter other) {
    mergeUpTo(other, 0);
  }

  /**
   * As {@link #merge(CuckooFilter)}, but a result that passes this filter's rate is accepted up to
   * the given one, which then becomes its {@link #falsePositiveRate()}.
   */
  public void merge(CuckooFilter other, double acceptedRate) {
    mergeUpTo(other, Planner.checkedRate(acceptedRate));
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    write(new ContainerWriter(out, header(Kind.CUCKOO)));
  }

  /** The bytes that {@link #writeTo} writes. Past 2 GB it throws {@link IllegalStateException}. */
  public byte[] toByteArray() {
    long size = sizeInBytes();
    if (size > 2_000_000_000) {
      throw new IllegalStateException(
          "a filter of " + size + " bytes does not fit an array; use writeTo or save");
    }
    try {
      return write(new ContainerWriter((int) size, header(Kind.CUCKOO)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] write(ContainerWriter writer) throws IOException {
    MultisetCodec.write(writer, hashes);
    return writer.finish();
  }

  final Object writeReplace() {
    return new SerializedFilter(this, null);
  }

  @Override
  public String toString() {
    return "CuckooFilter[keys=%s, bytes=%s, rate=%s]"
        .formatted(size(), sizeInBytes(), falsePositiveRate());
  }

  private void mergeUpTo(CuckooFilter other, double acceptedRate) {
    KeyKind kind = other.keyKind();
    Require.that(
        keyKind().matches(kind), "cannot merge a filter of %s into one of %s", kind, keyKind());
    Require.that(
        hasher.equals(other.hasher),
        "cannot merge filters that differ in seed or key rules; " + Merger.HOW_TO_BUILD_PARTS);
    boolean wasEmpty = size() == 0;
    requireRoom(
        hashes.merge(other.hashes, acceptedRate) ? WriteResult.STORED : WriteResult.NO_MEMORY);
    // Keys that were here may be of any kind, and a view that converted texts would miss them.
    if (wasEmpty) {
      adopt(kind);
    }
  }

  private WriteResult requireRoom(WriteResult result) {
    if (countIfRefused(result.isRefusal())) {
      throw new FilterFullException("the filter is full: " + limitReached(result));
    }
    return result;
  }

  private String limitReached(WriteResult result) {
    Plan plan = hashes.plan();
    if (result == WriteResult.NO_MEMORY) {
      return plan.maximumBytes() == Long.MAX_VALUE
          ? "one of its tables has reached the largest size"
          : "it may not grow past " + plan.maximumBytes() + " bytes";
    }
    return plan.fixedSize()
        ? "its size is fixed at " + maximumKeys() + " distinct keys"
        : "its 64-bit hash lets it grow to only "
            + maximumKeys()
            + " distinct keys; raise the rate or the expected keys";
  }

  /** The class of every instance; {@link SerializedFilter} says why. */
  @DefaultSerializer(KryoSupport.ViaJava.class)
  private static final class Instance extends CuckooFilter {
    private static final long serialVersionUID = 1;

    Instance(KeyHasher hasher, Labels labels, Multiset hashes) {
      super(hasher, labels, hashes);
    }
  }

  public static final class Builder extends FilterBuilder<Builder> {
    private long expectedKeys;
    private long maximumBytes = Long.MAX_VALUE;
    private boolean fixedSize;
    private int parts = 1;
    private int slice;
    private int slices = 1;

    private Builder() {}

    /** The distinct keys to allocate for. With 0, the default, the filter starts tiny and grows. */
    public Builder expectedKeys(long expectedKeys) {
      this.expectedKeys = Require.atLeast("expectedKeys", expectedKeys, 0);
      return this;
    }

    /** Refuses distinct keys past {@link #expectedKeys} instead of growing. Repeats still fit. */
    public Builder fixedSize() {
      fixedSize = true;
      return this;
    }

    /** Refuses any key that would take {@link CuckooFilter#sizeInBytes()} past this. */
    public Builder maximumBytes(long maximumBytes) {
      this.maximumBytes = Require.atLeast("maximumBytes", maximumBytes, 1);
      return this;
    }

    /**
     * Builds what {@link CuckooFilter#emptyCopy(int)} would give, without allocating the whole.
     * Parts built apart also need the same {@link #seed}.
     */
    public Builder parts(int parts) {
      this.parts = (int) Require.atLeast("parts", parts, 1);
      return this;
    }

    /**
     * Allocates only for the keys whose {@linkplain KeyHasher hash} has {@code (hash & (slices -
     * 1)) == slice}. Other keys still fit, by growing. Slices with the same {@link #seed} and the
     * whole's estimate {@linkplain CuckooFilter#merge(CuckooFilter) merge} by handing over whole
     * tables, which suits a build that shuffles its keys.
     *
     * @throws IllegalArgumentException unless {@code slices} is a power of two above {@code slice}
     */
    public Builder slice(int slice, int slices) {
      boolean valid = Integer.bitCount(slices) == 1 && slice >= 0 && slice < slices;
      String refusal =
          "slices must be a power of two and the slice from 0 to below it, not %d of %d";
      Require.that(valid, refusal, slice, slices);
      this.slice = slice;
      this.slices = slices;
      return this;
    }

    /** What {@link CuckooFilter#sizeInBytes()} will be, without allocating anything. */
    public long sizeInBytes() {
      return Multiset.emptyBytes(plan(), slice, slices);
    }

    /** The false-positive rate with the expected keys stored, without allocating anything. */
    public double expectedFalsePositiveRate() {
      Plan plan = plan();
      return plan.ownExpectedKeys() * plan.steps().get(0).layout().ratePerValue();
    }

    /** The share of slots in use with the expected keys stored, without allocating anything. */
    public double expectedOccupancy() {
      Plan plan = plan();
      Plan.Step first = plan.steps().get(0);
      long slots = (plan.plannedWindows(0, first) + 1L) * first.layout().shards();
      return (double) plan.ownExpectedKeys() / slots;
    }

    /** Makes an empty filter, unless the options are {@linkplain FilterBuilder refused}. */
    public CuckooFilter build() {
      return new Instance(newHasher(), labels(), Multiset.empty(plan(), slice, slices));
    }

    private Plan plan() {
      Require.that(!fixedSize || expectedKeys > 0, "fixedSize() needs expectedKeys of at least 1");
      Plan whole = Planner.plan(expectedKeys, rate, fixedSize, maximumBytes);
      return parts == 1 ? whole : whole.divided(parts);
    }
  }
}
