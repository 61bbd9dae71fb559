void misuse(float4 f, int4 i, int2 pair) {
  f = i;  // error: incompatible type
  f = (float4)i;  // error: cannot cast
  f = f + i;  // error: invalid operands
  i = i * 1.5f;  // error: invalid operands
  pair.z = 0;  // error: illegal vector component
  i.xx = pair;  // error: duplicate components
  &i.x;  // error: address of vector element
  i = (int4)(1, 2, 3);  // error: too few elements
  i = (int4)(pair, pair, 1);  // error: too many elements
  as_int2(f);  // error: as_int2
  convert_int2(f);  // error: convert_int2
  sqrt(i);  // error: no matching function
  max(f.x, i.x);  // error: ambiguous
}
