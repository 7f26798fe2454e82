package dev.brood.spark;

import dev.brood.CuckooFilter;
import dev.brood.Filter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/**
 * A filter's file on one of Hadoop's file systems. A local file is left to the library: Hadoop
 * would keep a checksum file beside it, and refuse to read it once the command had changed it.
 */
record HadoopFile(FileSystem system, Path path) {
  static HadoopFile at(SparkSession session, String name) throws IOException {
    Path path = new Path(name);
    FileSystem system = path.getFileSystem(session.sessionState().newHadoopConf());
    return new HadoopFile(system, system.makeQualified(path));
  }

  CuckooFilter read() throws IOException {
    if (system instanceof LocalFileSystem local) {
      return CuckooFilter.load(local.pathToFile(path).toPath());
    }
    try (InputStream in = system.open(path)) {
      return CuckooFilter.readFrom(in);
    }
  }

  void write(Filter filter) throws IOException {
    system.mkdirs(path.getParent());
    if (system instanceof LocalFileSystem local) {
      filter.save(local.pathToFile(path).toPath());
      return;
    }
    Path temporary = new Path(path.getParent(), ".brood-" + UUID.randomUUID() + ".tmp");
    try {
      try (OutputStream out = system.create(temporary)) {
        if (system.exists(path)) {
          system.setPermission(temporary, system.getFileStatus(path).getPermission());
        }
        filter.writeTo(out);
      }
      // FileSystem's public rename does not replace a file.
      FileUtil.rename(system, temporary, path, Options.Rename.OVERWRITE);
    } finally {
      system.delete(temporary, false);
    }
  }
}
