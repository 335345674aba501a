package dev.skep.hadoop;

import dev.skep.formats.remote.RemoteFile;
import java.io.IOException;
import org.apache.hadoop.fs.FSInputStream;

/** A remote file as Hadoop's stream. Each read is a request, which suits ORC's few for a footer. */
final class RemoteFileInput extends FSInputStream {
  private final RemoteFile file;
  private long position;

  RemoteFileInput(RemoteFile file) {
    this.file = file;
  }

  @Override
  public void seek(long target) {
    position = target;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public boolean seekToNewSource(long target) {
    return false;
  }

  @Override
  public int read() throws IOException {
    return position < file.size() ? file.read(position++, 1)[0] & 0xff : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (position >= file.size()) {
      return -1;
    }
    int count = (int) Math.min(length, file.size() - position);
    System.arraycopy(file.read(position, count), 0, bytes, offset, count);
    position += count;
    return count;
  }
}
