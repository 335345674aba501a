package dev.skep.embedded.catalog;

/**
 * Where a table's or partition's files show, in a form that survives moving the project.
 *
 * @param path relative to the warehouse, except for a {@code LOCATION}, which is as written
 */
public record Folder(Kind kind, String path) {
  /** Who decides which files count. */
  public enum Kind {
    /** The catalog does, and the folder holds links to them. */
    MANAGED,
    /** Whatever is in this folder of the warehouse does, as for an external table. */
    LISTED,
    /** Whatever is at this LOCATION does. */
    LOCATION,
    /** The session does, and there is no folder. */
    TEMPORARY
  }

  public boolean isListed() {
    return kind == Kind.LISTED || kind == Kind.LOCATION;
  }

  public Folder child(String name) {
    if (name.isEmpty()) {
      return this;
    }
    return new Folder(kind, path.isEmpty() || path.endsWith("/") ? path + name : path + "/" + name);
  }
}
