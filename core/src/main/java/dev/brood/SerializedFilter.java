package dev.brood;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * Stands for a {@link CuckooFilter} in a stream of objects, where it is the filter's file. Stored
 * streams hold this class's name, so it must not change.
 */
final class SerializedFilter implements Serializable {
  private static final long serialVersionUID = 1;

  private transient CuckooFilter filter;

  SerializedFilter(CuckooFilter filter) {
    this.filter = filter;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    filter.writeTo(out);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    filter = CuckooFilter.readFrom(in);
  }

  private Object readResolve() {
    return filter;
  }
}
