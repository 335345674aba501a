package dev.skep.hadoop;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.apache.hadoop.fs.FSInputStream;

/**
 * A local file for one thread, without the buffer, statistics and thread pool that Hadoop's own
 * stream sets up. Those take longer than reading a small file.
 */
final class LocalFileInput extends FSInputStream {
  private final RandomAccessFile file;

  LocalFileInput(File path) throws IOException {
    this.file = new RandomAccessFile(path, "r");
  }

  @Override
  public void seek(long position) throws IOException {
    file.seek(position);
  }

  @Override
  public long getPos() throws IOException {
    return file.getFilePointer();
  }

  @Override
  public boolean seekToNewSource(long position) {
    return false;
  }

  @Override
  public int read() throws IOException {
    return file.read();
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return file.read(bytes, offset, length);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
