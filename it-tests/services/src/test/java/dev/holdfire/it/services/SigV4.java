package dev.holdfire.it.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.it.harness.Received;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Checks an AWS signature as a server does, for requests that have a plain path and no query. */
final class SigV4 {
  private static final Pattern AUTHORIZATION =
      Pattern.compile(
          "AWS4-HMAC-SHA256 Credential=[^/]+/(\\S+), SignedHeaders=(\\S+), Signature=(\\w+)");

  private SigV4() {}

  static boolean verifies(Received request, String secret) throws GeneralSecurityException {
    Matcher parts = AUTHORIZATION.matcher(request.header("Authorization"));
    if (!parts.matches()) {
      return false;
    }
    StringBuilder headers = new StringBuilder();
    for (String name : parts.group(2).split(";", -1)) {
      headers.append(name).append(':').append(request.header(name)).append('\n');
    }
    String payload = request.headers().getOrDefault("x-amz-content-sha256", sha256(request.body()));
    String canonical =
        String.join("\n", request.method(), request.target(), "", headers, parts.group(2), payload);
    String date = request.header("X-Amz-Date");
    byte[] key = ("AWS4" + secret).getBytes(UTF_8);
    for (String step : parts.group(1).split("/", -1)) {
      key = hmac(key, step);
    }
    String signed = String.join("\n", "AWS4-HMAC-SHA256", date, parts.group(1), sha256(canonical));
    return HexFormat.of().formatHex(hmac(key, signed)).equals(parts.group(3));
  }

  private static String sha256(String text) throws GeneralSecurityException {
    byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    return HexFormat.of().formatHex(digest);
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }
}
