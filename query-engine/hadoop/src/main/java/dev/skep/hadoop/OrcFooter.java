package dev.skep.hadoop;

import dev.skep.formats.remote.RemoteFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcUtils;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.SchemaEvolution;

/**
 * What a scan needs of an ORC file's footer.
 *
 * @param tail without statistics and user metadata, and with the file's calendar filled in
 * @param schema one instance serves many files, so it must not be changed
 * @param remote as in {@link dev.skep.formats.hadoop.OrcFiles.Input}
 */
record OrcFooter(
    Path file, OrcProto.FileTail tail, TypeDescription schema, Optional<RemoteFile> remote) {
  OrcFooter(Path file, OrcProto.FileTail tail, TypeDescription schema) {
    this(file, tail, schema, Optional.empty());
  }

  long rows() {
    return tail.getFooter().getNumberOfRows();
  }

  List<StripeInformation> stripes() {
    return OrcUtils.convertProtoStripesToStripes(tail.getFooter().getStripesList());
  }

  /** The rows from one entry of the index to the next, or 0 if the stripe has no index. */
  int rowGroupRows(StripeInformation stripe) {
    return stripe.getIndexLength() == 0 ? 0 : tail.getFooter().getRowIndexStride();
  }

  /** Whether its rows are a transactional table's {@link AcidEvents}. */
  boolean holdsEvents() {
    return SchemaEvolution.checkAcidSchema(schema);
  }

  /** Refuses a file whose rows are not those of a table of this kind. */
  void checkRows(boolean transactional) throws IOException {
    if (schema.getCategory() != TypeDescription.Category.STRUCT
        || (!transactional && holdsEvents())) {
      throw new IOException(
          file
              + " holds no plain rows. A transactional (ACID) table's file is read only through a table whose LOCATION holds its base and delta folders");
    }
  }

  /** Its codec is taken from {@link OrcCodecPool}, and the caller gives it back. */
  InStream.StreamOptions compression() {
    OrcProto.PostScript postScript = tail.getPostscript();
    return InStream.options()
        .withCodec(
            OrcCodecPool.getCodec(CompressionKind.valueOf(postScript.getCompression().name())))
        .withBufferSize(ReaderImpl.getCompressionBlockSize(postScript));
  }

  IOException damaged(Exception cause) {
    return new IOException("The ORC file " + file + " is damaged: " + cause.getMessage(), cause);
  }
}
