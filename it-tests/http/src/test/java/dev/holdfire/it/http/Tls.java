package dev.holdfire.it.http;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** A certificate for 127.0.0.1, made when the JVM first needs it, that both ends trust. */
final class Tls {
  private static final HeldCertificate CERTIFICATE =
      new HeldCertificate.Builder()
          .addSubjectAlternativeName("127.0.0.1")
          .addSubjectAlternativeName("localhost")
          .build();
  private static final HandshakeCertificates BOTH_ENDS =
      new HandshakeCertificates.Builder()
          .heldCertificate(CERTIFICATE)
          .addTrustedCertificate(CERTIFICATE.certificate())
          .build();

  static final SSLContext CONTEXT = BOTH_ENDS.sslContext();
  static final X509TrustManager TRUST = BOTH_ENDS.trustManager();

  /** One for all, since connections are pooled by their factory. */
  static final SSLSocketFactory SOCKETS = CONTEXT.getSocketFactory();

  private Tls() {}
}
