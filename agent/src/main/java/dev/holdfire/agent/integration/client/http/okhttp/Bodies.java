package dev.holdfire.agent.integration.client.http.okhttp;

import dev.holdfire.agent.integration.client.http.WrittenBody;
import dev.holdfire.agent.integration.client.http.WrittenBody.Kind;
import java.io.IOException;
import java.io.OutputStream;
import okhttp3.MultipartBody;
import okhttp3.RequestBody;
import okio.BufferedSink;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** OkHttp's request bodies, as the engine takes them. */
final class Bodies {
  private Bodies() {}

  static WrittenBody of(@Nullable RequestBody body) throws IOException {
    if (body == null) {
      return WrittenBody.NONE;
    }
    // Many bodies of applications wrap a stream, and do not declare that.
    Kind kind = body.isOneShot() ? Kind.ONE_SHOT : isOkHttpsOwn(body) ? Kind.STORED : Kind.UNSURE;
    return new WrittenBody(kind, body.contentLength(), out -> write(body, out));
  }

  private static boolean isOkHttpsOwn(RequestBody body) {
    return body instanceof MultipartBody multipart
        ? multipart.parts().stream().allMatch(part -> isOkHttpsOwn(part.body()))
        : body.getClass().getName().matches("okhttp3\\.(FormBody|(internal\\._)?RequestBody.*)");
  }

  private static void write(RequestBody body, OutputStream out) throws IOException {
    BufferedSink sink = Okio.buffer(Okio.sink(out));
    body.writeTo(sink);
    if (sink.isOpen()) {
      sink.emit();
    }
  }
}
