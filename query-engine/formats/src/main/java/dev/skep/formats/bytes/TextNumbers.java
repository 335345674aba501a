package dev.skep.formats.bytes;

import java.util.Arrays;

/** Numbers distinct texts from 0 on, and keeps them end to end. One thread uses it at a time. */
public final class TextNumbers {
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  /** A text's hash in the upper half, and its number plus one in the lower. 0 is a free slot. */
  private long[] slots = new long[16];

  private int[] starts = new int[16];
  private byte[] texts = new byte[64];
  private int size;

  /** The text's number, which is the former {@link #size} if it is new. */
  public int add(byte[] bytes, int from, int length) {
    int hash = hash(bytes, from, length);
    int number = find(bytes, from, length, hash);
    return number < size ? number : append(bytes, from, length, hash);
  }

  /** The text's number, or {@link #size} if it has none. */
  public int find(byte[] bytes, int from, int length) {
    return find(bytes, from, length, hash(bytes, from, length));
  }

  private int find(byte[] bytes, int from, int length, int hash) {
    int mask = slots.length - 1;
    for (int at = hash & mask; slots[at] != 0; at = (at + 1) & mask) {
      long slot = slots[at];
      if ((int) (slot >>> Integer.SIZE) == hash && isAt((int) slot - 1, bytes, from, length)) {
        return (int) slot - 1;
      }
    }
    return size;
  }

  private static int hash(byte[] bytes, int from, int length) {
    long hash = length;
    int at = 0;
    for (; at + Long.BYTES < length; at += Long.BYTES) {
      hash = mix(hash ^ EightBytes.at(bytes, from + at));
    }
    return (int) mix(mix(hash ^ EightBytes.of(bytes, from + at, length - at)));
  }

  private static long mix(long value) {
    long product = value * SPREAD;
    return product ^ product >>> Integer.SIZE;
  }

  private boolean isAt(int number, byte[] bytes, int from, int length) {
    int start = starts[number];
    if (starts[number + 1] - start != length) {
      return false;
    }
    int at = 0;
    for (; at + Long.BYTES < length; at += Long.BYTES) {
      if (EightBytes.at(texts, start + at) != EightBytes.at(bytes, from + at)) {
        return false;
      }
    }
    return EightBytes.of(texts, start + at, length - at)
        == EightBytes.of(bytes, from + at, length - at);
  }

  private int append(byte[] bytes, int from, int length, int hash) {
    int end = Math.addExact(starts[size], length);
    if (end > texts.length - Long.BYTES) {
      texts = Arrays.copyOf(texts, Math.max(end + Long.BYTES, texts.length * 2));
    }
    System.arraycopy(bytes, from, texts, starts[size], length);
    if (++size == starts.length) {
      starts = Arrays.copyOf(starts, size * 2);
    }
    starts[size] = end;
    if (size * 2 > slots.length) {
      long[] before = slots;
      slots = new long[before.length * 2];
      Arrays.stream(before).filter(slot -> slot != 0).forEach(this::place);
    }
    place((long) hash << Integer.SIZE | size);
    return size - 1;
  }

  private void place(long slot) {
    int mask = slots.length - 1;
    int at = (int) (slot >>> Integer.SIZE) & mask;
    while (slots[at] != 0) {
      at = (at + 1) & mask;
    }
    slots[at] = slot;
  }

  public int size() {
    return size;
  }

  /** Holds all the texts until the next one is added. */
  public byte[] bytes() {
    return texts;
  }

  /** Where a text starts in {@link #bytes}, which is where the one before it ends. */
  public int start(int number) {
    return starts[number];
  }

  public int length(int number) {
    return starts[number + 1] - starts[number];
  }

  public long memoryBytes() {
    return texts.length + (long) starts.length * Integer.BYTES + (long) slots.length * Long.BYTES;
  }
}
