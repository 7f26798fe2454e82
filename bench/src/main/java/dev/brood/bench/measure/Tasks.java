package dev.brood.bench.measure;

import static dev.brood.bench.measure.Task.CHUNK;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.brood.bench.contender.Contender;
import dev.brood.bench.contender.Floor;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Turns an operation into one thread's {@link Task}, and owns that thread's keys. */
final class Tasks {
  private final SplittableRandom random = new SplittableRandom();
  private final long[] keys = new long[CHUNK];
  private final long[] fresh = new long[CHUNK];
  private final String[] texts = new String[CHUNK];
  private final byte[][] bytes = new byte[CHUNK][];
  private final byte[] spelling = new byte[Keys.TEXT_LENGTH];
  private final boolean[] answers = new boolean[CHUNK];
  private final Subject subject;

  private Tasks(Subject subject) {
    this.subject = subject;
  }

  static Task of(Operation operation, Subject subject) {
    return new Tasks(subject).task(operation);
  }

  static Task of(Floor floor) {
    SplittableRandom random = new SplittableRandom();
    long[] keys = new long[CHUNK];
    return Task.reading(() -> Keys.draw(keys, random, 0, 0, 0), () -> floor.read(keys));
  }

  private Task task(Operation operation) {
    Contender contender = subject.contender;
    double share = operation.storedShare;
    return switch (operation) {
      case LOOKUP_ABSENT, LOOKUP_HALF, LOOKUP_STORED ->
          Task.reading(() -> drawLongs(share), () -> contender.lookUp(keys));
      case BATCH_ABSENT, BATCH_HALF, BATCH_STORED ->
          Task.reading(
              () -> drawLongs(share), () -> subject.broodFilter().mightContainEach(keys, answers));
      case TEXT_ABSENT, TEXT_HALF, TEXT_STORED ->
          Task.reading(() -> drawTexts(share), () -> contender.lookUp(texts));
      case TEXT_BATCH ->
          Task.reading(
              () -> drawTexts(share), () -> subject.broodFilter().mightContainEach(texts, answers));
      case ADD -> Task.writing(this::claimFresh, () -> contender.add(fresh));
      case TEXT_ADD -> Task.writing(this::claimTexts, () -> contender.add(texts));
      case REMOVE ->
          Task.writing(
              this::claimOldAndFresh,
              () -> subject.removing().remove(keys),
              () -> contender.add(fresh));
      case CHURN ->
          Task.writing(this::claimOldAndFresh, () -> subject.removing().churn(keys, fresh));
      case BYTES_CYCLE -> Task.reading(this::drawBytes, () -> subject.brood().cycle(bytes));
      case ADD_ALL -> throw new IllegalArgumentException("addAll takes all keys, not a chunk");
    };
  }

  private void drawLongs(double share) {
    long oldest = subject.oldest.get();
    Keys.draw(keys, random, share, oldest, subject.next.get() - oldest);
  }

  private void drawTexts(double share) {
    toTexts(Keys.draw(keys, random, share, 0, subject.nextText.get()));
  }

  private void drawBytes() {
    drawTexts(0);
    Arrays.setAll(bytes, i -> texts[i].getBytes(UTF_8));
  }

  private void claimFresh() {
    Keys.consecutive(fresh, subject.next.getAndAdd(CHUNK));
  }

  private void claimOldAndFresh() {
    Keys.consecutive(keys, subject.oldest.getAndAdd(CHUNK));
    claimFresh();
  }

  private void claimTexts() {
    toTexts(Keys.consecutive(keys, subject.nextText.getAndAdd(CHUNK)));
  }

  private void toTexts(long[] from) {
    Arrays.setAll(texts, i -> Keys.text(from[i], spelling));
  }
}
