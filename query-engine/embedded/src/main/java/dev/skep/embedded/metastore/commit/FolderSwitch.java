package dev.skep.embedded.metastore.commit;

import dev.skep.embedded.metastore.client.MetastoreObject;
import dev.skep.embedded.metastore.client.ObjectName;
import dev.skep.embedded.metastore.mapping.FileStamp;
import dev.skep.formats.io.Locations;
import java.util.List;
import java.util.Optional;

/**
 * What a commit does to the files of one folder.
 *
 * @param area a hidden folder on the same file system, for {@link #side} and {@link #replaced}
 * @param owner the table or partition that has the folder after the commit
 * @param detour whether the owner points at {@link #side} while the folder is being changed
 * @param added each has a name that no other file has had
 * @param pruneUpTo if present, the folder is deleted once it is empty, as are its empty parents
 *     below this one
 */
public record FolderSwitch(
    String folder,
    String area,
    Optional<ObjectName> owner,
    boolean detour,
    List<FileStamp> kept,
    List<FileStamp> removed,
    List<FileStamp> added,
    Optional<String> pruneUpTo) {

  private static final String HIDDEN = ".skep-commits";

  /** The area for one folder of a commit, inside {@code parent}. */
  public static String area(String parent, String commit, int number) {
    return Locations.child(parent, HIDDEN + "/" + commit + "-" + number);
  }

  /** Whether a location is the side folder of any commit, by any project. */
  public static boolean isSide(String location) {
    return location.contains("/" + HIDDEN + "/");
  }

  /** Holds all the files that the folder is going to have. */
  String side() {
    return area + "/new";
  }

  /** Holds the removed files until they expire. */
  public String replaced() {
    return area + "/old";
  }

  /** Compares only the end, since the metastore may have added a host or a port. */
  boolean leadsToSide(MetastoreObject object) {
    return object.location().endsWith(side().substring(side().lastIndexOf("/" + HIDDEN + "/")));
  }
}
