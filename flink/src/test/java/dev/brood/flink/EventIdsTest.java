package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.CharBuffer;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.types.Row;
import org.apache.flink.types.StringValue;
import org.junit.jupiter.api.Test;

/** Saved state depends on these texts and buckets. */
class EventIdsTest {
  private final EventIds<Object> ids = new EventIds<>(id -> id);

  @Test
  void everyKindOfIdHasAFixedText() throws Exception {
    assertThat(ids.idOf(-7L)).isEqualTo("-7").isEqualTo(ids.idOf(-7));
    assertThat(ids.idOf(new UUID(1, 2))).isEqualTo("00000000-0000-0001-0000-000000000002");
    assertThat(ids.idOf(new byte[] {'a', (byte) 0xFF})).isEqualTo("aÿ");
    assertThat(ids.idOf(Tuple2.of("a:", Tuple2.of(1, "")))).isEqualTo("2:a:5:1:10:");
    assertThat(ids.getKey("a")).isEqualTo(0xF305);
  }

  @Test
  void anyCharSequenceIsTheSameIdAsItsString() throws Exception {
    for (CharSequence text : List.of(new StringValue("é1"), CharBuffer.wrap("é1"))) {
      assertThat(ids.idOf(text)).isEqualTo("é1");
      assertThat(ids.getKey(text)).isEqualTo(ids.getKey("é1"));
    }
  }

  @Test
  void rowsHaveFixedTextsAndABucketThatIgnoresOrderAndNames() throws Exception {
    Row named = Row.withNames();
    named.setField("b", "x");
    named.setField("a", 7);
    assertThat(ids.idOf(named)).isEqualTo("1:a1:71:b1:x");
    assertThat(ids.idOf(Row.of("x", 7))).isEqualTo("1:x1:7");
    assertThat(ids.getKey(named))
        .isEqualTo(ids.getKey(Row.of("x", 7)))
        .isEqualTo(ids.getKey("1:71:x"));
  }

  @Test
  void idsWithNoStableTextAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ids.getKey(null))
        .withMessageEndingWith("not null");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ids.getKey(Tuple2.of("a", new Object())))
        .withMessageEndingWith("not java.lang.Object");
  }
}
