package dev.brood.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.UUID;
import org.apache.flink.api.java.tuple.Tuple2;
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
  void idsWithNoStableTextAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ids.getKey(null))
        .withMessageEndingWith("not null");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ids.getKey(Tuple2.of("a", new Object())))
        .withMessageEndingWith("not java.lang.Object");
  }
}
