package dev.skep.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands before an {@link S3Server}, counts what is fetched, and adds delays and faults. */
public final class FaultProxy implements AutoCloseable {
  /** What happens to one request. */
  public enum Fault {
    NONE,
    /** S3's 503 SlowDown. The server does not get the request. */
    THROTTLE,
    /** A 403, which no client retries. The server does not get the request. */
    DENY,
    /** The connection ends halfway through the answer's body. */
    CUT,
    /** The server carries out the request, but the connection ends before any answer. */
    LOSE_ANSWER
  }

  /** Sees each request's first line and headers, on any thread, and may wait. */
  @FunctionalInterface
  public interface Rule {
    Fault decide(String head) throws IOException, InterruptedException;
  }

  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
  private static final Pattern CHUNKED = Pattern.compile("(?im)^transfer-encoding: *chunked");
  private static final Pattern EXPECT = Pattern.compile("(?im)^expect: *100-continue\r\n");

  private final S3Server s3;
  private final LoopbackListener listener;
  private final AtomicLong bytes = new AtomicLong();
  private volatile Rule rule = head -> Fault.NONE;

  public FaultProxy(S3Server s3) throws IOException {
    this.s3 = s3;
    this.listener = new LoopbackListener(s3.port(), this::serve);
  }

  public int port() {
    return listener.port();
  }

  /** Hadoop's settings for the server behind this proxy. */
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(s3.settings());
    settings.put("fs.s3a.endpoint", "http://127.0.0.1:" + port());
    return settings;
  }

  public void follow(Rule rule) {
    this.rule = rule;
  }

  /** The bytes of all answers' bodies since the last call. */
  public long takeBytes() {
    return bytes.getAndSet(0);
  }

  private void serve(Socket client, Socket server) throws IOException, InterruptedException {
    InputStream requests = new BufferedInputStream(client.getInputStream());
    InputStream answers = new BufferedInputStream(server.getInputStream());
    OutputStream out = client.getOutputStream();
    while (true) {
      String head = until("\r\n\r\n", requests);
      if (EXPECT.matcher(head).find()) {
        out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      }
      byte[] content = body(head, requests);
      boolean headOnly = head.startsWith("HEAD ");
      Fault fault = rule.decide(head);
      if (fault == Fault.THROTTLE || fault == Fault.DENY) {
        out.write(refusal(fault, headOnly).getBytes(ISO_8859_1));
        continue;
      }
      server.getOutputStream().write(EXPECT.matcher(head).replaceAll("").getBytes(ISO_8859_1));
      server.getOutputStream().write(content);
      String answer = until("\r\n\r\n", answers);
      byte[] body = headOnly ? new byte[0] : body(answer, answers);
      bytes.addAndGet(body.length);
      if (fault == Fault.LOSE_ANSWER) {
        return;
      }
      out.write(answer.getBytes(ISO_8859_1));
      out.write(body, 0, fault == Fault.CUT ? body.length / 2 : body.length);
      if (fault == Fault.CUT) {
        return;
      }
    }
  }

  private static String refusal(Fault fault, boolean headOnly) {
    boolean denied = fault == Fault.DENY;
    String code = denied ? "AccessDenied" : "SlowDown";
    String body = "<Error><Code>%1$s</Code><Message>%1$s</Message></Error>".formatted(code);
    return "HTTP/1.1 %d %s\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(denied ? 403 : 503, code, body.length(), headOnly ? "" : body);
  }

  /** A message's body as it was sent, with the sizes of its chunks if it has any. */
  private static byte[] body(String head, InputStream in) throws IOException {
    if (!CHUNKED.matcher(head).find()) {
      Matcher length = LENGTH.matcher(head);
      return in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    int size;
    do {
      String line = until("\r\n", in);
      size = Integer.parseInt(line.strip(), 16);
      body.writeBytes(line.getBytes(ISO_8859_1));
      body.writeBytes(in.readNBytes(size + 2));
    } while (size > 0);
    return body.toByteArray();
  }

  private static String until(String end, InputStream in) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(end, text.length() - end.length()) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      text.append((char) next);
    }
    return text.toString();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
