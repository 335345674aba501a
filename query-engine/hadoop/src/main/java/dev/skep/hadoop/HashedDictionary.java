package dev.skep.hadoop;

import dev.skep.formats.bytes.TextNumbers;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.io.Text;
import org.apache.orc.Writer;
import org.apache.orc.impl.Dictionary;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.StringBaseTreeWriter;
import org.apache.orc.impl.writer.StructTreeWriter;

/**
 * The distinct values of a text column, sorted only when their stripe is written. ORC's own tree
 * takes a third of its writer's time, and its hash table more.
 */
final class HashedDictionary implements Dictionary {
  private TextNumbers texts = new TextNumbers();

  /** ORC has no setting for this. The fields are those of the pinned release. */
  static void install(Writer writer) {
    try {
      Object row = field(WriterImpl.class, "treeWriter").get(writer);
      Field dictionary = field(StringBaseTreeWriter.class, "dictionary");
      for (Object column : (Object[]) field(StructTreeWriter.class, "childrenWriters").get(row)) {
        if (column instanceof StringBaseTreeWriter) {
          dictionary.set(column, new HashedDictionary());
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The extension has another orc-core than Skep's own", e);
    }
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  @Override
  public int add(byte[] bytes, int offset, int length) {
    return texts.add(bytes, offset, length);
  }

  @Override
  public void visit(Visitor visitor) throws IOException {
    Integer[] numbers = new Integer[size()];
    Arrays.setAll(numbers, number -> number);
    Arrays.sort(numbers, this::compare);
    for (int number : numbers) {
      visitor.visit(new Entry(number));
    }
  }

  private int compare(int a, int b) {
    byte[] bytes = texts.bytes();
    return Arrays.compareUnsigned(
        bytes, texts.start(a), texts.start(a + 1), bytes, texts.start(b), texts.start(b + 1));
  }

  @Override
  public int writeTo(OutputStream out, int number) throws IOException {
    out.write(texts.bytes(), texts.start(number), texts.length(number));
    return texts.length(number);
  }

  @Override
  public void getText(Text result, int number) {
    result.set(texts.bytes(), texts.start(number), texts.length(number));
  }

  @Override
  public ByteBuffer getText(int number) {
    return ByteBuffer.wrap(texts.bytes(), texts.start(number), texts.length(number));
  }

  @Override
  public void clear() {
    texts = new TextNumbers();
  }

  @Override
  public int size() {
    return texts.size();
  }

  @Override
  public long getSizeInBytes() {
    return texts.memoryBytes();
  }

  private final class Entry implements VisitorContext {
    private final int number;

    Entry(int number) {
      this.number = number;
    }

    @Override
    public int getOriginalPosition() {
      return number;
    }

    @Override
    public void writeBytes(OutputStream out) throws IOException {
      writeTo(out, number);
    }

    @Override
    public Text getText() {
      Text text = new Text();
      HashedDictionary.this.getText(text, number);
      return text;
    }

    @Override
    public int getLength() {
      return texts.length(number);
    }
  }
}
