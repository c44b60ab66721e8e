import js from '@eslint/js';

export default [
  {ignores: ['build*/']},
  js.configs.recommended,
  {
    rules: {
      'no-undef': 'off', // tsc knows the browser's names and Node's
      'no-shadow': 'error',
      'prefer-const': 'error',
      eqeqeq: 'error',
      'max-len': ['error', 120],
      // Text from a kernel must never be parsed as markup.
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({property})),
      ],
    },
  },
];
