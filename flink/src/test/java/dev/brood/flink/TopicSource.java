package dev.brood.flink;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Reads a {@link Topic} at parallelism 1. The reader's offset is the only state. */
record TopicSource(UUID name, long firstOffset)
    implements Source<Event, TopicSource.Offset, TopicSource.Offset> {
  record Offset(long value) implements SourceSplit {
    @Override
    public String splitId() {
      return "offset";
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Event, Offset> createReader(SourceReaderContext context) {
    return new TopicReader(Topic.named(name), firstOffset);
  }

  @Override
  public SplitEnumerator<Offset, Offset> createEnumerator(SplitEnumeratorContext<Offset> context) {
    return new NoEnumerator();
  }

  @Override
  public SplitEnumerator<Offset, Offset> restoreEnumerator(
      SplitEnumeratorContext<Offset> context, Offset unused) {
    return new NoEnumerator();
  }

  @Override
  public SimpleVersionedSerializer<Offset> getSplitSerializer() {
    return new OffsetSerializer();
  }

  @Override
  public SimpleVersionedSerializer<Offset> getEnumeratorCheckpointSerializer() {
    return new OffsetSerializer();
  }

  private static final class TopicReader implements SourceReader<Event, Offset> {
    private final Topic topic;
    private long firstOffset;

    TopicReader(Topic topic, long firstOffset) {
      this.topic = topic;
      this.firstOffset = firstOffset;
    }

    /** Flink hands over the restored offset before it starts the reader. */
    @Override
    public void addSplits(List<Offset> restored) {
      firstOffset = restored.get(0).value();
    }

    @Override
    public void start() {
      topic.started(firstOffset);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Event> out) {
      return topic.sendNext(out);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return new CompletableFuture<Void>().completeOnTimeout(null, 5, MILLISECONDS);
    }

    @Override
    public List<Offset> snapshotState(long checkpoint) {
      return List.of(new Offset(topic.sent()));
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }

  private static final class NoEnumerator implements SplitEnumerator<Offset, Offset> {
    @Override
    public Offset snapshotState(long checkpoint) {
      return new Offset(0);
    }

    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, String host) {}

    @Override
    public void addSplitsBack(List<Offset> splits, int subtask) {}

    @Override
    public void addReader(int subtask) {}

    @Override
    public void close() {}
  }

  private static final class OffsetSerializer implements SimpleVersionedSerializer<Offset> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(Offset offset) {
      return ByteBuffer.allocate(Long.BYTES).putLong(offset.value()).array();
    }

    @Override
    public Offset deserialize(int version, byte[] bytes) {
      return new Offset(ByteBuffer.wrap(bytes).getLong());
    }
  }
}
