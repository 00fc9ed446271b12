package dev.holdfire.it.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.auth.oauth2.UserCredentials;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import java.net.URI;
import java.util.concurrent.Callable;
import org.springframework.security.oauth2.client.endpoint.OAuth2ClientCredentialsGrantRequest;
import org.springframework.security.oauth2.client.endpoint.RestClientClientCredentialsTokenResponseClient;
import org.springframework.security.oauth2.client.endpoint.WebClientReactiveClientCredentialsTokenResponseClient;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.core.AuthorizationGrantType;

/** OAuth libraries fetch their tokens from URLs that do not show what they are for. */
class CredentialsIT extends HttpCase {
  private static final Reply TOKEN =
      Reply.OK
          .header("Content-Type", "application/json")
          .body("{\"access_token\":\"t\",\"token_type\":\"Bearer\",\"expires_in\":3600}");

  private final Client client = new JdkClientIT().newClient();

  @ForkedTest(settings = SETTINGS)
  void springSecuritysRequestsAreHarmless() throws Exception {
    var blocking = new RestClientClientCredentialsTokenResponseClient();
    var reactive = new WebClientReactiveClientCredentialsTokenResponseClient();
    assertIsHarmless(() -> blocking.getTokenResponse(grant("/blocking")));
    assertIsHarmless(() -> reactive.getTokenResponse(grant("/reactive")).block());
  }

  @ForkedTest(settings = SETTINGS)
  void googlesRequestsAreHarmless() throws Exception {
    UserCredentials credentials =
        UserCredentials.newBuilder()
            .setClientId("id")
            .setClientSecret("not-a-secret")
            .setRefreshToken("refresh")
            .setTokenServerUri(URI.create(server().url("/google")))
            .build();
    assertIsHarmless(
        () -> {
          credentials.refresh();
          return credentials.getAccessToken();
        });
  }

  private void assertIsHarmless(Callable<?> fetch) throws Exception {
    Callable<Integer> order =
        () -> {
          fetch.call();
          return client.send(post());
        };
    server().clear();
    server().next(Reply.status(503), TOKEN, Reply.status(429), TOKEN, Reply.OK);
    assertThat(Tools.write(() -> InnerRetry.of(order))).isEqualTo(200);
    assertThat(server().count()).isEqualTo(5);

    server().next(Reply.status(503));
    assertThat(isHeldAfterFailing(order)).isFalse();
    server().next(TOKEN, Reply.status(422));
    assertThat(isHeldAfterFailing(order)).isFalse();
    server().next(TOKEN, Reply.status(503));
    assertThat(isHeldAfterFailing(order)).isTrue();
  }

  private OAuth2ClientCredentialsGrantRequest grant(String path) {
    return new OAuth2ClientCredentialsGrantRequest(
        ClientRegistration.withRegistrationId("shop")
            .clientId("id")
            .clientSecret("not-a-secret")
            .authorizationGrantType(AuthorizationGrantType.CLIENT_CREDENTIALS)
            .tokenUri(server().url(path))
            .build());
  }
}
