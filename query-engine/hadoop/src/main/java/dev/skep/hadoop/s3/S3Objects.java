package dev.skep.hadoop.s3;

import dev.skep.formats.io.FileChangedException;
import dev.skep.formats.io.FileEntry;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.AWSBadRequestException;
import org.apache.hadoop.fs.s3a.RangeNotSatisfiableEOFException;
import org.apache.hadoop.fs.s3a.RemoteFileChangedException;
import org.apache.hadoop.fs.s3a.S3AEncryptionMethods;
import org.apache.hadoop.fs.s3a.S3AFileStatus;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3AUtils;
import org.apache.hadoop.fs.s3a.WriteOperationHelper;
import org.apache.hadoop.fs.s3a.impl.ChangeDetectionPolicy;
import org.apache.hadoop.fs.s3a.impl.PutObjectOptions;
import org.apache.hadoop.fs.s3a.impl.UploadContentProviders;
import org.apache.hadoop.fs.store.audit.AuditSpan;
import org.apache.hadoop.util.functional.FutureIO;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/**
 * What S3 can do beyond Hadoop's interface for files. It goes through S3A, as S3A's own committers
 * do, so that its retries and its settings for encryption and storage classes apply.
 */
public record S3Objects(S3AFileSystem s3, Path path) {
  /** S3 takes at most 10,000 parts, and all but the last must have 5 MB or more. */
  private static final int MOST_PARTS = 10_000;

  private static final int PART_BYTES = 32 << 20;

  /** Whether each request for bytes is tied to the ETag, which settings can turn off. */
  public boolean checksVersions() {
    ChangeDetectionPolicy policy = s3.getChangeDetectionPolicy();
    return policy.getSource() == ChangeDetectionPolicy.Source.ETag
        && (policy.getMode() == ChangeDetectionPolicy.Mode.Server
            || policy.getMode() == ChangeDetectionPolicy.Mode.Client);
  }

  /** One request, for exactly these bytes. S3A repeats it if the connection is cut. */
  public byte[] read(FileEntry version, String etag, long offset, int length) throws IOException {
    S3AFileStatus status =
        new S3AFileStatus(
            version.bytes(), version.modifiedMillis(), path, 0, "", '"' + etag + '"', null);
    var opening =
        s3.openFile(path)
            .withFileStatus(status)
            .opt("fs.option.openfile.read.policy", "random")
            .opt("fs.s3a.readahead.range", "0");
    try (FSDataInputStream in = FutureIO.awaitFuture(opening.build())) {
      byte[] bytes = new byte[length];
      in.seek(offset);
      in.readFully(bytes);
      return bytes;
    } catch (RemoteFileChangedException
        | FileNotFoundException
        | RangeNotSatisfiableEOFException e) {
      throw new FileChangedException(version.location());
    }
  }

  /** Hadoop's client accepts the setting, but has no code to encrypt or decrypt with. */
  public static void refuseClientEncryption(String bucket, Configuration settings)
      throws IOException {
    S3AEncryptionMethods method =
        S3AUtils.getEncryptionAlgorithm(bucket, S3AUtils.propagateBucketOptions(settings, bucket));
    if (method != S3AEncryptionMethods.NONE && !method.isServerSide()) {
      throw new IOException(
          "fs.s3a.encryption.algorithm is %s for the bucket %s, but Skep cannot encrypt or decrypt in the client. Use encryption on the server, such as SSE-KMS."
              .formatted(method.getMethod(), bucket));
    }
  }

  public boolean canStageUploads() {
    return s3.isMultipartUploadEnabled();
  }

  /** The ticket has a line for the size, for the upload's id, and for each part's ETag. */
  public String upload(File source, Runnable checkpoint) throws IOException {
    String key = s3.pathToKey(path);
    long size = java.nio.file.Files.size(source.toPath());
    long partBytes = Math.max(PART_BYTES, size / MOST_PARTS + 1);
    try (AuditSpan span = s3.createSpan("skep_upload", key, null)) {
      WriteOperationHelper writes = s3.createWriteOperationHelper(span);
      String id = writes.initiateMultiPartUpload(key, PutObjectOptions.keepingDirs());
      StringJoiner ticket = new StringJoiner("\n").add(Long.toString(size)).add(id);
      for (int part = 0; part == 0 || part * partBytes < size; part++) {
        checkpoint.run();
        int length = (int) Math.min(partBytes, size - part * partBytes);
        var request = writes.newUploadPartRequestBuilder(key, id, part + 1, length).build();
        try (var content =
            UploadContentProviders.fileContentProvider(source, part * partBytes, length)) {
          RequestBody body =
              RequestBody.fromContentProvider(content, length, "application/octet-stream");
          ticket.add(writes.uploadPart(request, body, null).eTag());
        }
      }
      return ticket.toString();
    }
  }

  public void complete(String ticket) throws IOException {
    String key = s3.pathToKey(path);
    List<String> lines = ticket.lines().toList();
    List<CompletedPart> parts = new ArrayList<>();
    for (String etag : lines.subList(2, lines.size())) {
      parts.add(CompletedPart.builder().partNumber(parts.size() + 1).eTag(etag).build());
    }
    try (AuditSpan span = s3.createSpan("skep_complete", key, null)) {
      s3.createWriteOperationHelper(span)
          .completeMPUwithRetries(
              key,
              lines.get(1),
              parts,
              Long.parseLong(lines.get(0)),
              new AtomicInteger(),
              PutObjectOptions.keepingDirs());
    } catch (FileNotFoundException | AWSBadRequestException gone) {
      // S3 forgets an upload both when it has been completed and when it has been aborted.
    }
  }

  public void abortUploads() throws IOException {
    String key = s3.pathToKey(path);
    try (AuditSpan span = s3.createSpan("skep_abort", key, null)) {
      for (MultipartUpload upload : s3.listMultipartUploads(s3.pathToKey(path.getParent()))) {
        if (upload.key().equals(key)) {
          s3.createWriteOperationHelper(span).abortMultipartUpload(upload);
        }
      }
    } catch (FileNotFoundException | AccessDeniedException left) {
      // No reader can see the parts, and the bucket's lifecycle rule removes them.
    }
  }
}
