/** Detects personal data by its format and, where applicable, its check digits. */
import { type DetectorMatch, findPatternMatches } from './match.js';

const CARD = /(?<![\w./-])(?:4\d{3}|5[1-5]\d\d|3[47]\d\d|6011)([ -]?)\d{4,6}\1\d{4,5}(?:\1\d{4})?(?![\w-]|\.\d)/g;
const IBAN = /\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b/g;
const SOCIAL_SECURITY = /(?<![\w-])(?!000|666|9|123-45-6789)\d{3}-(?!00)\d{2}-(?!0000)\d{4}(?![\w-])/g;
const PHONE = /(?<![\w+)])(?:\+[1-9]\d{0,2}(?:[ -]\(?\d{1,5}\)?){2,5}|\(\d{3}\) \d{3}-\d{4})(?![\w:]|\.\d)/g;
const EMAIL = /(?<![\w.+:/-])[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,24}(?![\w:-])/gi;
/** Matches role addresses, reserved domains, and file names such as `icon@2x.png`. */
const NON_PERSONAL_EMAIL =
  /^(?:git|no-?reply|security|support|info|admin|contact|hello|team|conduct|users?|you|name|test)@|[@.](?:example|test|invalid|localhost|noreply|googlegroups)(?:\.|$)|@\d/i;

const extractDigits = (text: string) => [...text.replace(/\D/g, '')].map(Number);

/**
 * Whether `number` is a payment card number. Test card numbers also pass the Luhn check, and are rejected by their few
 * distinct digits.
 */
function isCardNumber(number: string): boolean {
  const digits = extractDigits(number).reverse();
  const luhn = digits.map((digit, index) => (index % 2 === 0 ? digit : ((digit * 2) % 10) + Number(digit > 4)));
  return [15, 16].includes(digits.length) && new Set(digits).size > 4 && luhn.reduce((a, b) => a + b) % 10 === 0;
}

function isIban(account: string): boolean {
  const compact = account.replaceAll(' ', '');
  const digits = (compact.slice(4) + compact.slice(0, 4)).replace(
    /[A-Z]/g,
    (letter) => `${Number.parseInt(letter, 36)}`,
  );
  return BigInt(digits) % 97n === 1n;
}

/**
 * Finds personal data in `text`. `includeContacts` adds phone numbers and email addresses, and is set only for agent
 * instruction files, because documentation lists its authors intentionally.
 */
export function findPersonalData(text: string, includeContacts: boolean): DetectorMatch[] {
  const findMatches = (pattern: RegExp, description: string, isValid: (matchText: string) => boolean) =>
    findPatternMatches(text, pattern, ([matchText]) => isValid(matchText) && { message: `Possible ${description}.` });
  return [
    ...findMatches(CARD, 'payment card number', isCardNumber),
    ...findMatches(IBAN, 'bank account number', isIban),
    ...findMatches(SOCIAL_SECURITY, 'social security number', () => true),
    ...(includeContacts ? findMatches(PHONE, 'phone number', (phone) => extractDigits(phone).length >= 10) : []),
    ...(includeContacts
      ? findMatches(EMAIL, 'personal email address', (email) => !NON_PERSONAL_EMAIL.test(email))
      : []),
  ];
}
