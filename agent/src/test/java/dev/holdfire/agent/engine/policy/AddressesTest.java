package dev.holdfire.agent.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressesTest {
  @ParameterizedTest
  @CsvSource({
    "https://pay.example/v1/payment_intents, pay.example/v1/payment_intents",
    "http://127.0.0.1:8080/orders/1017/lineItems/, 127.0.0.1:8080/orders/1017/lineItems/",
    "https://erp.example/ORD-1001/send.json, erp.example/ORD-1001/send.json",
    "https://pay.example, pay.example",
    "/refunds?card=4242, /refunds",
    "https://me:p@ss@pay.example/charges?key=secret#more, pay.example/charges",
    "https://chat.example/services/T0AB12CD3/B0EF45GH6/XXXXXXXXXXXXXXXXXXXXXXXX, chat.example/services/***/***/***",
    "https://bot.example/bot123456:ABC-DEF1234ghIkl/sendMessage, bot.example/***/sendMessage",
    "https://ping.example/5f0c2b1e-aaaa-4bbb-8ccc-123456789012/fail, ping.example/***/fail",
    "https://hook.example/catch/123456/b7x2kq9/, hook.example/catch/123456/***/",
    "https://hook.example/qwhdkzlpqmvnxbrtyuio, hook.example/***",
    "https://shop.example/cards/4242424242424242, shop.example/cards/***",
    "https://shop.example/cart;jsessionid=abc/users/a@b.example, shop.example/***/users/***"
  })
  void onlyWhatCannotBeASecretIsKept(String url, String kept) {
    assertThat(Addresses.masked("POST", url)).isEqualTo("POST " + kept);
  }

  @Test
  void aLongPathIsCut() {
    assertThat(Addresses.masked("PUT", "http://h" + "/a".repeat(100_000))).hasSize(303);
  }
}
