package dev.holdfire.agent.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TokenEndpointsTest {
  @Test
  void theUsualTokenEndpointsAreRecognised() {
    assertThat(
            List.of(
                "http://127.0.0.1:9000/token",
                "https://id.example/oauth/token?grant_type=client_credentials",
                "https://id.example/tenant/oauth2/v2.0/token",
                "https://id.example/oauth2/default/v1/token",
                "https://id.example/realms/shop/protocol/openid-connect/token",
                "https://id.example/login/oauth/access_token",
                "https://id.example/connect/token",
                "https://accounts.example/api/token"))
        .allMatch(TokenEndpoints::looksLikeOne);
  }

  @Test
  void anApiThatCreatesTokensIsNone() {
    assertThat(
            List.of(
                "https://pay.example/v1/tokens",
                "https://pay.example/v1/token",
                "https://pay.example/cards/7/token",
                "https://id.example/oauth/tokens",
                "https://id.example/oauth/clients/7/token",
                "https://id.example/auth/token/create",
                "https://shop.example/orders?next=/oauth/token"))
        .noneMatch(TokenEndpoints::looksLikeOne);
  }
}
