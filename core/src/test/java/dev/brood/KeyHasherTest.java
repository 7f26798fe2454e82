package dev.brood;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The vectors come from the reference library, xxHash 0.8.1, and must never change. */
class KeyHasherTest {
  private final KeyHasher hasher = KeyHasher.of(42, KeyRules.EXACT);

  /** The key is the bytes 0xFF, 0xFE and so on; each length takes another path through XXH3. */
  @ParameterizedTest
  @CsvSource({
    "0, 2d06800538d394c2, 2ff2a4f006814997",
    "1, d6bcec3c6b29d72e, 691d7d273d44c952",
    "3, 87cd1ec6b82714f2, 206406887a1a28e4",
    "4, 186b390618c42aca, d5426d2c23e85190",
    "8, 8f9d2d746b5efbab, 6a19e5ff647fbf95",
    "9, 5bb94885797292a7, fcfb23a3b17406ef",
    "16, ca21080accefb4ab, d98b471d0516db11",
    "17, ac23573aa8af512f, 511f98c180dd5374",
    "128, c43fae7846c29099, 7e661929b684e796",
    "129, b367e3072cc379ed, 808bbb4b77fb6f22",
    "240, 7d397ad0f4f9d04e, 45f3d6eaee3befce",
    "241, 85f0acb5cfa32c50, ae273198b78ece17",
    "1025, 4e7202ed3ef32d60, 585bd824ca9eb419"
  })
  void bytesHashAsInTheReference(int length, String atSeedZero, String atNegativeSeed) {
    byte[] key = new byte[length];
    IntStream.range(0, length).forEach(i -> key[i] = (byte) (255 - i));

    assertThat(KeyHasher.of(0, KeyRules.EXACT).hash(key))
        .isEqualTo(Long.parseUnsignedLong(atSeedZero, 16));
    assertThat(KeyHasher.of(-12345, KeyRules.EXACT).hash(key))
        .isEqualTo(Long.parseUnsignedLong(atNegativeSeed, 16));
  }

  @Test
  void textAndNumbersHashAsInTheReference() {
    assertThat(hasher.hash("alice")).isEqualTo(0x7fb9c39591c12626L);
    assertThat(hasher.hash("Grüße, 世界 🐦")).isEqualTo(0xab86d4a5ca3a3c5eL);
    assertThat(hasher.hash(0)).isEqualTo(0x4596708167f8eb2eL);
    assertThat(hasher.hash(-2)).isEqualTo(0x6b1bf69d8790c44aL);
  }

  @Test
  void aTextIsItsUtf8BytesWhateverItsCharactersAndLength() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 3_000; i++) {
      // Unpaired surrogates come up too.
      int highest = new int[] {0x80, 0x100, 0x800, 0x10000, 0x110000}[i % 5];
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(1 << random.nextInt(11)), 0, highest)
          .forEach(text::appendCodePoint);

      assertThat(hasher.hash(text))
          .isEqualTo(hasher.hash(text.toString()))
          .isEqualTo(hasher.hash(text.toString().getBytes(UTF_8)));
    }
  }

  @Test
  void aNumberIsItsLittleEndianBytesWhateverTheSeed() {
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < 1_000; i++) {
      KeyHasher any = KeyHasher.of(random.nextLong(), KeyRules.EXACT);
      long key = random.nextLong();
      byte[] bytes = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(key).array();

      assertThat(any.hash(key)).isEqualTo(any.hash(bytes));
    }
  }

  @Test
  void aRangeIsTheBytesInIt() {
    byte[] bytes = "[alice]".getBytes(UTF_8);

    assertThat(hasher.hash(bytes, 1, 5)).isEqualTo(hasher.hash("alice"));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> hasher.hash(bytes, 3, 5));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> hasher.hash(bytes, 3, -1));
  }

  @Test
  void hashersAreEqualIfSeedAndRulesAre() {
    assertThat(hasher)
        .isEqualTo(KeyHasher.of(42, new KeyRules(false, false)))
        .hasSameHashCodeAs(KeyHasher.of(42, new KeyRules(false, false)))
        .isNotEqualTo(KeyHasher.of(43, KeyRules.EXACT))
        .isNotEqualTo(KeyHasher.of(42, new KeyRules(true, false)));
  }
}
