package dev.brood.group;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a group of its own, not yet started. */
@Tag("slow")
abstract class GroupFixture {
  TestGroup group;

  @BeforeEach
  void create(@TempDir Path root) {
    group = new TestGroup(root);
  }

  @AfterEach
  void stop() throws IOException {
    group.close();
  }
}
