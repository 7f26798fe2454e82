package dev.brood.cli.filter;

import static dev.brood.cli.Run.brood;
import static dev.brood.cli.Run.piping;
import static dev.brood.friend.CoreAccess.CORE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.brood.CuckooFilter;
import dev.brood.KeyKind;
import dev.brood.SlidingWindowFilter;
import dev.brood.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InfoAndMergeTest {
  @TempDir Path dir;

  private Path saved(String name, KeyKind kind) throws IOException {
    Path file = dir.resolve(name);
    CuckooFilter.builder().seed(1).expectedKeys(100).keyKind(kind).build().save(file);
    return file;
  }

  private static String jsonField(Path file, String name) throws IOException {
    return new ObjectMapper().readTree(brood("info", file, "--json").out()).at("/" + name).asText();
  }

  @Test
  void infoShowsTheKindOfKey() throws IOException {
    assertThat(brood("info", saved("f", KeyKind.UUID)).out()).containsPattern("made for +UUIDs");
    assertThat(jsonField(saved("f", KeyKind.NUMBER), "keyKind")).isEqualTo("number");
    assertThat(jsonField(saved("f", KeyKind.fields(3)), "keyKind")).isEqualTo("fields:3");
    assertThat(jsonField(saved("f", KeyKind.UNKNOWN), "keyKind")).isEqualTo("unknown");
  }

  @Test
  void infoShowsTheLengthOfAWindow() throws IOException {
    Path file = dir.resolve("f");
    SlidingWindowFilter.ofLast(Duration.ofMinutes(90), 0.01).save(file);
    assertThat(brood("info", file).out()).containsPattern("window +1h30m");
    assertThat(jsonField(file, "windowMillis")).isEqualTo("5400000");

    SlidingWindowFilter.ofLast(1_000, 0.01).save(file);
    assertThat(jsonField(file, "windowKeys")).isEqualTo("1000");
  }

  @ParameterizedTest
  @ValueSource(longs = {-1_000_000, 5, 1_700_000_000_000L})
  void infoShowsAWindowOnItsOwnClockAsItWasSaved(long millis) throws IOException {
    Path file = dir.resolve("f");
    SlidingWindowFilter window =
        SlidingWindowFilter.builder()
            .window(Duration.ofSeconds(1))
            .clock(InstantSource.fixed(Instant.ofEpochMilli(millis)))
            .build();
    window.add("ant");
    window.save(file);
    assertThat(brood("info", file).out()).containsPattern("keys +1\n").contains("program's own");
    assertThat(jsonField(file, "ownClock")).isEqualTo("true");
    assertThat(brood("check", file, "--key=ant").status()).isEqualTo(2);

    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
    assertThat(brood("info", file).err()).contains("truncated");
  }

  @Test
  void infoShowsANoteAsText() throws IOException {
    Path file = dir.resolve("f");
    CuckooFilter filter = CuckooFilter.create(10, 0.01);
    CORE.setNote(filter, "version", "day\"\n7");
    filter.save(file);

    assertThat(brood("info", file).out()).contains("day\"\\x0a7");
    assertThat(jsonField(file, "notes/version")).isEqualTo("day\"\n7");
  }

  @Test
  void infoSaysWhatBroodsOtherFilesAre() throws IOException {
    Path state = dir.resolve("state");
    piping("a\n", "dedup", "--state", state);
    Path snapshot = Path.of("../server/src/test/resources/data-v2/snapshot");

    assertThat(brood("info", state).err()).contains("holds the state of brood dedup");
    assertThat(brood("info", snapshot).err()).contains("holds a snapshot of brood serve");
  }

  @Test
  void mergeKeepsAKindAndRefusesAnother() throws IOException {
    Path plain = saved("plain", KeyKind.UNKNOWN);
    Path numbers = saved("numbers", KeyKind.NUMBER);
    Path whole = dir.resolve("whole");

    Run refused = brood("merge", plain, numbers, saved("texts", KeyKind.TEXT), "-o", whole);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("made for texts", "for numbers").hasLineCount(1);
    assertThat(Files.exists(whole)).isFalse();

    assertThat(brood("merge", plain, numbers, "-o", whole).status()).isZero();
    assertThat(jsonField(whole, "keyKind")).isEqualTo("number");
  }
}
