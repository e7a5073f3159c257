package dev.locktrial.inventory.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.locktrial.inventory.Order;
import dev.locktrial.inventory.Outcome;
import dev.locktrial.inventory.Receipt;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The shop's HTTP interface. It checks all input before anything is read or locked. */
@RestController
@RequestMapping(path = "/products/{product}", produces = MediaType.APPLICATION_JSON_VALUE)
final class ShopController {
  private static final Pattern PRODUCT = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");
  private static final Pattern KEY = Pattern.compile("[!-~]{1,255}");
  private static final String BEARER = "Bearer ";
  private static final int LONGEST_BODY = 1024;
  private static final long MOST_UNITS = 1_000_000_000_000L;

  record Level(String product, long remaining, String shop) {}

  record Bought(String product, long unit, String shop) {}

  private final Shop shop;
  private final ShopProperties settings;
  private final JsonMapper json;

  ShopController(Shop shop, ShopProperties settings, JsonMapper json) {
    this.shop = shop;
    this.settings = settings;
    this.json = json;
  }

  @GetMapping
  Level read(@PathVariable String product) {
    return new Level(product, shop.remaining(checked(product)), settings.instance());
  }

  @PostMapping("/purchases")
  ResponseEntity<Bought> buy(
      @PathVariable String product, @RequestHeader("Idempotency-Key") Optional<String> key) {
    if (key.isPresent() && !KEY.matcher(key.get()).matches()) {
      throw Refusal.BAD_INPUT.because("An Idempotency-Key is 1 to 255 visible ASCII characters");
    }
    Receipt receipt = shop.buy(new Order(checked(product), key));
    return ResponseEntity.status(
            receipt.plain() == Outcome.SOLD ? HttpStatus.CREATED : HttpStatus.OK)
        .body(new Bought(product, receipt.unit(), settings.instance()));
  }

  /** Takes the raw body, so that none is parsed for a caller without the token. */
  @PutMapping("/stock")
  Level restock(
      @PathVariable String product,
      @RequestHeader(name = HttpHeaders.AUTHORIZATION, defaultValue = "") String authorization,
      @RequestParam(defaultValue = "false") boolean clearFence,
      InputStream body)
      throws IOException {
    requireToken(authorization);
    long quantity = quantity(body.readNBytes(LONGEST_BODY + 1));
    shop.restock(checked(product), quantity, clearFence);
    return new Level(product, quantity, settings.instance());
  }

  @ExceptionHandler
  ResponseEntity<ProblemDetail> refuse(Refusal.Refused refused) {
    return refused.answer(settings.instance());
  }

  private void requireToken(String authorization) {
    if (settings.restockToken().isBlank()) {
      throw Refusal.WRONG_TOKEN.because("Nobody can restock until shop.restock-token is set");
    }
    if (!authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
        || !MessageDigest.isEqual(
            authorization.substring(BEARER.length()).strip().getBytes(UTF_8),
            settings.restockToken().strip().getBytes(UTF_8))) {
      throw Refusal.WRONG_TOKEN.because(
          "Restocking needs the header Authorization: Bearer <token>");
    }
  }

  private long quantity(byte[] body) {
    if (body.length > LONGEST_BODY) {
      throw Refusal.BAD_INPUT.because("The body is longer than " + LONGEST_BODY + " bytes");
    }
    JsonNode quantity;
    try {
      quantity = json.readTree(body).path("quantity");
    } catch (JacksonException e) {
      throw Refusal.BAD_INPUT.because("The body is not JSON, such as {\"quantity\": 20}");
    }
    if (!quantity.isIntegralNumber()
        || !quantity.canConvertToLong()
        || quantity.longValue() < 0
        || quantity.longValue() > MOST_UNITS) {
      throw Refusal.BAD_INPUT.because(
          "The quantity must be a whole number from 0 to " + MOST_UNITS);
    }
    return quantity.longValue();
  }

  private static String checked(String product) {
    if (!PRODUCT.matcher(product).matches()) {
      throw Refusal.BAD_INPUT.because(
          "A product's name is 1 to 64 letters, digits or characters of _.-");
    }
    return product;
  }
}
