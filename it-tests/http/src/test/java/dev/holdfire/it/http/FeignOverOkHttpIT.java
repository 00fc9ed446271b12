package dev.holdfire.it.http;

import feign.Feign;
import feign.okhttp.OkHttpClient;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class FeignOverOkHttpIT extends FeignIT {
  @Override
  Feign.Builder builder() {
    return super.builder().client(new OkHttpClient());
  }

  @Override
  boolean followsRedirects() {
    return true;
  }
}
