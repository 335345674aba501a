package dev.skep.embedded.tableformat;

/**
 * What a file's writer recorded about it, so that readers need not inspect the file.
 *
 * @param inserted whether Skep wrote the rows, so that the file has exactly its layout's columns
 */
public record FileNote(boolean inserted, FileBounds bounds) {
  public static final FileNote INSERTED = new FileNote(true, FileBounds.NONE);

  /** For a file that another program wrote. */
  public static final FileNote NONE = new FileNote(false, FileBounds.NONE);

  public FileNote with(FileBounds other) {
    return new FileNote(inserted, other);
  }
}
