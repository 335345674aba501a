package dev.skep.formats.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.formats.bytes.TextNumbers;
import dev.skep.formats.vector.TextVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.duckdb.DuckDBDataChunkReader;

/**
 * Sorts the rows of chunks by the texts in their last columns, which are never NULL. Keys are
 * numbered from 0 on as they appear. One thread uses it at a time.
 */
public final class KeyedRows {
  private final List<TextVector> columns;
  private final TextNumbers numbers = new TextNumbers();
  private final List<List<String>> keys = new ArrayList<>();
  private boolean closed;
  private byte[] joined = new byte[64];
  private int joinedLength;
  private int[] numberOfRow = new int[0];
  private int[] rows = new int[0];
  private int[] starts = new int[0];

  public KeyedRows(int keyColumns) {
    this.columns = Stream.generate(TextVector::new).limit(keyColumns).toList();
  }

  public void sort(DuckDBDataChunkReader chunk) {
    int count = (int) chunk.rowCount();
    if (rows.length < count) {
      rows = new int[count];
      numberOfRow = new int[count];
    }
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).open(chunk.vector(chunk.columnCount() - columns.size() + i));
    }
    for (int row = 0; row < count; row++) {
      numberOfRow[row] = number(row);
    }
    starts = new int[keys.size() + 1];
    for (int row = 0; row < count; row++) {
      starts[numberOfRow[row]]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    for (int row = count - 1; row >= 0; row--) {
      rows[--starts[numberOfRow[row]]] = row;
    }
  }

  private int number(int row) {
    joinedLength = 0;
    for (int i = 0; i < columns.size(); i++) {
      TextVector text = columns.get(i);
      text.read(row);
      join(text.bytes(), text.from(), text.to() - text.from());
    }
    int number = numbers.find(joined, 0, joinedLength);
    if (number == keys.size() && !closed) {
      add(columns.stream().map(text -> Objects.requireNonNull(text.string(row))).toList());
    }
    return number;
  }

  private void add(List<String> key) {
    joinedLength = 0;
    key.stream().map(text -> text.getBytes(UTF_8)).forEach(text -> join(text, 0, text.length));
    if (numbers.add(joined, 0, joinedLength) == keys.size()) {
      keys.add(key);
    }
  }

  /** Ends each text with a byte that UTF-8 lacks. */
  private void join(byte[] bytes, int from, int length) {
    if (joined.length <= joinedLength + length) {
      joined = Arrays.copyOf(joined, 2 * (joinedLength + length));
    }
    System.arraycopy(bytes, from, joined, joinedLength, length);
    joinedLength += length;
    joined[joinedLength++] = -1;
  }

  /** Numbers these keys and no more, so that the rows of other new ones are left out. */
  public void closeWith(Collection<List<String>> last) {
    last.forEach(this::add);
    closed = true;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Those of all chunks so far, by their numbers. */
  public List<List<String>> keys() {
    return keys;
  }

  /** The places of the last chunk's rows, key by key. */
  public int[] rows() {
    return rows;
  }

  /** Where a key's rows start in {@link #rows}, which is where those of the key before it end. */
  public int start(int number) {
    return starts[number];
  }
}
